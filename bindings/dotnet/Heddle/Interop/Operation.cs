using System.Runtime.ExceptionServices;

namespace Heddle.Interop;

/// <summary>The progress and the cancellation of the call that this thread is making.</summary>
/// <remarks>They belong to the thread because a selector's callbacks are set long before the calls that they serve.</remarks>
internal sealed unsafe class Operation : IDisposable
{
    /// <summary>Tells the thread's operation, and takes no <c>user</c>.</summary>
    public static readonly IntPtr Callback =
        Callbacks.Export<heddle_progress_callback>((_, stage, done) => Report(null, stage, done));

    [ThreadStatic]
    private static Operation? current;

    private readonly Operation? outer = current;
    private readonly IProgress<ProgressReport>? progress;
    private readonly CancellationToken cancellation;

    public Operation(IProgress<ProgressReport>? progress, CancellationToken cancellation)
    {
        cancellation.ThrowIfCancellationRequested();
        this.progress = progress;
        this.cancellation = cancellation;
        current = this;
    }

    /// <summary>From a callback that has no way to cancel the call. The next report of progress does it.</summary>
    public ExceptionDispatchInfo? Failure { get; set; }

    /// <summary><see cref="Callback"/>, or none if no one would hear it.</summary>
    public IntPtr CallbackIfWatched => progress is not null || cancellation.CanBeCanceled ? Callback : IntPtr.Zero;

    /// <summary>The body of a progress callback.</summary>
    public static int Report(IProgress<ProgressReport>? also, byte* stage, double done)
    {
        try
        {
            current?.Failure?.Throw();
            var report = new ProgressReport(Utf8.Decode(stage), done);
            also?.Report(report);
            current?.progress?.Report(report);
            current?.cancellation.ThrowIfCancellationRequested();
            return 0;
        }
        catch (Exception exception)
        {
            return Callbacks.Cancel(exception);
        }
    }

    public static Task<T> Run<T>(Func<T> work, IProgress<ProgressReport>? progress, CancellationToken cancellation) =>
        Task.Run(
            () =>
            {
                using var operation = new Operation(progress, cancellation);
                return work();
            },
            cancellation);

    /// <summary>For work that cannot be stopped, and may as well end unseen.</summary>
    public static Task<T> RunOrAbandon<T>(Func<T> work, CancellationToken cancellation) =>
        // A continuation is cancelled at once, while the task before it still runs.
        Task.Run(work, cancellation)
            .ContinueWith(done => done, cancellation, TaskContinuationOptions.ExecuteSynchronously, TaskScheduler.Default)
            .Unwrap();

    public static Task RunOrAbandon(Action work, CancellationToken cancellation) => RunOrAbandon(
        () =>
        {
            work();
            return true;
        },
        cancellation);

    public void Dispose() => current = outer;
}
