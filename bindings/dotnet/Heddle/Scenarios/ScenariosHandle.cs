namespace Heddle;

/// <summary>Scenarios, whose threads call into .NET until they are stopped or released.</summary>
internal sealed unsafe class ScenariosHandle : NativeHandle<heddle_scenarios>
{
    private static readonly List<WeakReference<ScenariosHandle>> All = [];

    public ScenariosHandle(heddle_scenarios* scenarios) : base(scenarios, C->heddle_scenarios_release)
    {
        lock (All)
        {
            All.RemoveAll(known => !known.TryGetTarget(out _));
            // One that waits for its finalizer still has its threads.
            All.Add(new WeakReference<ScenariosHandle>(this, trackResurrection: true));
        }
    }

    public static void StopAll(TimeSpan patience)
    {
        ScenariosHandle[] open;
        lock (All)
        {
            open = [.. All.Select(known => known.TryGetTarget(out var one) ? one : null).OfType<ScenariosHandle>()];
        }
        if (open.Any(one => !one.IsClosed))
        {
            var stopper = new Thread(() => Array.ForEach(open, one => one.StopQuietly())) { IsBackground = true };
            stopper.Start();
            stopper.Join(patience);
        }
    }

    protected override bool ReleaseHandle()
    {
        // A release waits for the frames, so a frame must leave it to another thread.
        if (FrameRunner.IsInFrame)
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
