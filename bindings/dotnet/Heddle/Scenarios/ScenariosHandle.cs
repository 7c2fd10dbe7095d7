namespace Heddle;

/// <summary>Scenarios, whose threads call into .NET until they are stopped or released.</summary>
internal sealed unsafe class ScenariosHandle(heddle_scenarios* scenarios)
    : NativeHandle<heddle_scenarios>(scenarios, C->heddle_scenarios_release)
{
    private static readonly HashSet<ScenariosHandle> Started = [];

    public static void StopAll(TimeSpan patience)
    {
        ScenariosHandle[] open;
        lock (Started)
        {
            open = [.. Started];
        }
        // A stop would wait for the frame that is ending the process, and Mono waits for every thread in native code.
        if (open.Length != 0 && Callbacks.Depth == 0)
        {
            var stopper = new Thread(() => Array.ForEach(open, one => one.StopQuietly())) { IsBackground = true };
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
        }
        // A release waits for the workloads' threads, so they must leave it to another.
        if (Callbacks.Depth > 0)
        {
            ThreadPool.QueueUserWorkItem(_ => base.ReleaseHandle());
            return true;
        }
        // .NET Framework and Mono finalize everything at exit, when a frame that has not stopped never will.
        return Shutdown.HasBegun || base.ReleaseHandle();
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
            // Its release has stopped it.
        }
    }
}
