using System.Diagnostics;
using System.Runtime;

namespace Heddle.Tests;

internal static class Heap
{
    /// <summary>Moves whatever is not pinned, and finalizes whatever is dropped.</summary>
    public static void Compact()
    {
        CollectOnce();
        GC.WaitForPendingFinalizers();
        CollectOnce();
    }

    /// <summary>Collects behind the tests' backs, for a quarter of the time.</summary>
    public static void KeepCompacting() => new Thread(() =>
    {
        while (true)
        {
            var clock = Stopwatch.StartNew();
            CollectOnce();
            Thread.Sleep(1 + (3 * (int)clock.ElapsedMilliseconds));
        }
    })
    { IsBackground = true }.Start();

    /// <summary>Makes an object on a thread that then ends, since Mono takes any old word on a stack for a reference.</summary>
    public static WeakReference Drop(Func<object> make)
    {
        WeakReference? weak = null;
        OnFreshThread(() => weak = new WeakReference(make()));
        return weak!;
    }

    public static bool IsCollected(WeakReference weak)
    {
        bool isAlive = true;
        for (int attempt = 0; attempt < 20 && isAlive; attempt++)
        {
            Compact();
            OnFreshThread(() => isAlive = weak.IsAlive);
        }
        return !isAlive;
    }

    public static void OnFreshThread(Action work)
    {
        var task = new Task(work);
        var thread = new Thread(task.RunSynchronously);
        thread.Start();
        thread.Join();
        task.GetAwaiter().GetResult();
    }

    private static void CollectOnce()
    {
        GCSettings.LargeObjectHeapCompactionMode = GCLargeObjectHeapCompactionMode.CompactOnce;
        GC.Collect(GC.MaxGeneration, GCCollectionMode.Forced, blocking: true, compacting: true);
    }
}
