namespace Heddle;

/// <summary>A mark in a queue's work, from <see cref="DeviceQueue.Record"/>.</summary>
public sealed unsafe class QueueEvent : IDisposable
{
    internal QueueEvent(heddle_event* recorded) => Handle = new(recorded, C->heddle_event_release);

    /// <summary>Whether the work before it is done.</summary>
    public bool IsDone
    {
        get
        {
            using var scope = new CallScope();
            int done;
            Check(C->heddle_event_is_done(scope.Use(Handle), &done));
            return done != 0;
        }
    }

    internal NativeHandle<heddle_event> Handle { get; }

    /// <summary>Returns when the work before it is done. Results reach host arrays only in the queue's Wait.</summary>
    public void Wait()
    {
        using var scope = new CallScope();
        Check(C->heddle_event_wait(scope.Use(Handle)));
    }

    /// <summary>As <see cref="Wait"/>, on the thread pool. The token ends the task, but not the work.</summary>
    public Task WaitAsync(CancellationToken cancellationToken = default) =>
        Operation.RunOrAbandon(Wait, cancellationToken);

    /// <summary>Waits for both events, which belong to one device, and gives the time between them.</summary>
    public double MillisecondsSince(QueueEvent start)
    {
        using var scope = new CallScope();
        double milliseconds;
        Check(C->heddle_event_elapsed_ms(
            scope.Use(Required(start, nameof(start)).Handle), scope.Use(Handle), &milliseconds));
        return milliseconds;
    }

    /// <summary>Releases it.</summary>
    public void Dispose() => Handle.Dispose();
}
