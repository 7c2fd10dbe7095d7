namespace Heddle;

/// <summary>Scenarios, whose threads call into .NET until they are stopped or released.</summary>
internal sealed unsafe class ScenariosHandle(heddle_scenarios* scenarios)
    : NativeHandle<heddle_scenarios>(scenarios, C->heddle_scenarios_release)
{
    private static readonly HashSet<ScenariosHandle> Started = [];

    // Guarded by Started.
    private static int releasesUnderWay;

    public static void StopAll(TimeSpan patience)
    {
        ScenariosHandle[] open;
        bool mayRun;
        lock (Started)
        {
            open = [.. Started];
            mayRun = open.Length != 0 || releasesUnderWay != 0;
        }
        // A stop would wait for the frame that is ending the process, and Mono waits for every thread in native code.
        if (mayRun && Callbacks.Depth == 0)
        {
            var stopper = new Thread(() => StopAndAwaitReleases(open)) { IsBackground = true };
            stopper.Start();
            stopper.Join(patience);
        }
    }

    /// <summary>Else a collection would stop the frames without a word. The caller holds the handle open.</summary>
    public void KeepUntilDisposed()
    {
        lock (Started)
        {
            Started.Add(this);
        }
    }

    protected override bool ReleaseHandle()
    {
        lock (Started)
        {
            Started.Remove(this);
            releasesUnderWay++;
        }
        // A release waits for the workloads' threads, so they must leave it to another.
        if (Callbacks.Depth > 0)
        {
            ThreadPool.QueueUserWorkItem(_ => EndRelease(isWanted: true));
            return true;
        }
        // .NET Framework and Mono finalize everything at exit, when a frame that has not stopped never will.
        EndRelease(isWanted: !Shutdown.HasBegun);
        return true;
    }

    private static void StopAndAwaitReleases(ScenariosHandle[] open)
    {
        Array.ForEach(open, one => one.StopQuietly());
        lock (Started)
        {
            while (releasesUnderWay != 0)
            {
                Monitor.Wait(Started);
            }
        }
    }

    private void EndRelease(bool isWanted)
    {
        if (isWanted)
        {
            base.ReleaseHandle();
        }
        lock (Started)
        {
            releasesUnderWay--;
            Monitor.PulseAll(Started);
        }
    }

    private void StopQuietly()
    {
        try
        {
            using var scope = new CallScope();
            _ = C->heddle_scenarios_stop(scope.Use(this));
        }
        catch (ObjectDisposedException)
        {
            // Its release stops it.
        }
    }
}
