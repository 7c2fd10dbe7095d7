namespace Heddle.Tests;

internal static class LifetimeTests
{
    [Test]
    public static void DroppedInputsOutliveASlowKernel(Device device)
    {
        using DeviceBuffer<float> y = device.Allocate<float>(32);
        Heap.OnFreshThread(() => device.Kernel("slow").Launch(new Grid(1, 32), device.Upload(Generate(32, _ => 3f)), y, 2_000_000));
        Heap.Compact();
        using DeviceBuffer<float> other = device.CreateQueue().Upload(new float[32]);
        Sequence(Generate(32, _ => 6f), y.ToArray());
    }

    // The CPU's results are back at once, so only a GPU or its stand-in can show this.
    [Test]
    public static void HostArraysStayPinnedUntilTheyAreWritten() => Child.WithGpu(CompactWhileResultsAreOwed).Run();

    [Test]
    public static void PinsEndWithTheWaitOrTheQueue(Device device)
    {
        using Kernel set = device.Kernel("set");
        WeakReference Enqueue(DeviceQueue? queue) => Heap.Drop(() =>
        {
            var array = new int[1];
            set.Enqueue(One.On(queue ?? device.CreateQueue()), array, 1);
            return array;
        });
        using DeviceQueue kept = device.CreateQueue();
        WeakReference waited = Enqueue(kept);
        Heap.Compact();
        Heap.OnFreshThread(() => True(waited.IsAlive, "an array that queued work keeps alive"));
        Heap.OnFreshThread(kept.Wait);
        True(Heap.IsCollected(waited), "no pin after the wait");
        True(Heap.IsCollected(Enqueue(null)), "no pin after the queue's finalizer");
    }

    [Test]
    public static void TheDefaultQueuesWaitEndsThePinsOfALaunchOnAVariable(Device device)
    {
        using KernelModule module = device.Compile(Source);
        using DeviceBuffer total = module.Variable("total");
        True(Heap.IsCollected(Heap.Drop(() =>
        {
            var seen = new int[1];
            module.Kernel("write_then_read").Enqueue(One, total, total, seen);
            device.Queue.Wait();
            return seen;
        })));
    }

    [Test]
    public static void ARefusedCallLeavesNoPin()
    {
        using Kernel saxpy = Device.Cpu().Kernel("saxpy");
        DeviceBuffer<float> gone = Device.Cpu().Allocate<float>(1);
        gone.Dispose();
        True(Heap.IsCollected(Heap.Drop(() =>
        {
            var x = new float[1];
            Refused(() => saxpy.Launch(One, 1, x, x, 1.5));
            Throws<ObjectDisposedException>(() => saxpy.Launch(One, 1, x, gone, 1));
            Refused(() => saxpy.Enqueue(One, 1, x, x, 1.5));
            Throws<ObjectDisposedException>(() => saxpy.Enqueue(One, 1, x, gone, 1));
            return x;
        })));
    }

    [Test]
    public static void ASelectorFreesItsCallbacks()
    {
        static WeakReference Captured(Action<SelectorOptions> use) => Heap.Drop(() =>
        {
            var captured = new object();
            use(new SelectorOptions { Report = _ => GC.KeepAlive(captured) });
            return captured;
        });
        True(Heap.IsCollected(Captured(options => _ = new Selector(options))));
        True(Heap.IsCollected(Captured(options =>
        {
            options.Policy = (Policy)99;
            Refused(() => _ = new Selector(options));
        })));
    }

    [Test]
    public static void HandlesAreReleasedInAnyOrder(Device device)
    {
        KernelModule module = device.Compile(Source);
        Kernel set = module.Kernel("set");
        DeviceBuffer<int> whole = device.Allocate<int>(2), last = whole.View(1, 1);
        foreach (IDisposable handle in new IDisposable[] { device.Queue, device, module, whole, whole })
        {
            handle.Dispose();
        }
        set.Enqueue(One, last, 5).Wait();
        Sequence([5], last.ToArray());
        int[] host = [0];
        set.Enqueue(One, host, 6).Dispose();
        Equal(6, host[0]);
        Mentions(Throws<ObjectDisposedException>(() => whole.ToArray()).Message, "buffer");
        Throws<ObjectDisposedException>(() => device.Compile(Source));
        Throws<ObjectDisposedException>(() => module.Kernel("set"));
    }

    [Test]
    public static void ADisposeDuringLaunchesIsSafe(Device device)
    {
        for (int round = 0; round < 10; round++)
        {
            Kernel set = device.Kernel("set");
            DeviceBuffer<int> buffer = device.Allocate<int>(1);
            using var launched = new SemaphoreSlim(0);
            Task launcher = Task.Run(() => Throws<ObjectDisposedException>(() =>
            {
                while (true)
                {
                    set.Launch(One, buffer, 1);
                    launched.Release();
                }
            }));
            True(launched.Wait(60_000));
            (round % 2 == 0 ? (IDisposable)set : buffer).Dispose();
            launcher.Wait();
        }
    }

    private static void CompactWhileResultsAreOwed()
    {
        using Device gpu = Device.Gpu();
        using Kernel saxpy = gpu.Kernel("saxpy");
        var results = new List<float[]>();
        Heap.OnFreshThread(() =>
        {
            for (int index = 0; index < 20; index++)
            {
                // Garbage before each array gives a compaction somewhere to move it.
                GC.KeepAlive(new byte[4000]);
                results.Add([10, 20]);
                saxpy.Enqueue(Grid.Cover(2), 2, new float[] { 1, 2 }, results[index], 2);
            }
        });
        Heap.Compact();
        gpu.Queue.Wait();
        results.ForEach(y => Sequence([12f, 24], y));
    }
}
