using System.Collections.Concurrent;
using System.Runtime.ExceptionServices;

namespace Heddle;

/// <summary>What a frame threw, and the reason that the native library was given for it.</summary>
internal sealed record FrameFailure(string Reason, ExceptionDispatchInfo Exception);

/// <summary>The state behind a frame callback. It must not refer to its Scenarios, which could then never be collected.</summary>
internal sealed unsafe class FrameRunner(
    string workload, Action<Frame> run, ConcurrentDictionary<string, FrameFailure> failures)
{
    public static readonly IntPtr Callback = Callbacks.Export<heddle_frame_callback>(
        (user, queue, number) => Callbacks.State<FrameRunner>(user).Run(queue, (long)number));

    /// <summary>The workload's queue, as the program knows it.</summary>
    public DeviceQueue? Queue { get; set; }

    private byte* Run(heddle_queue* native, long number)
    {
        if (Shutdown.HasBegun)
        {
            return Callbacks.Reason("The process is ending.");
        }
        Callbacks.Depth++;
        try
        {
            using DeviceQueue? borrowed =
                Queue is { Handle.IsDisposed: false } ? null : new(new QueueHandle(native, isBorrowed: true), null);
            DeviceQueue queue = borrowed ?? Queue!;
            run(new Frame(queue, number));
            // The native wait that ends a frame would leave its arrays pinned.
            if (queue.Handle.HasPins)
            {
                queue.Wait();
            }
            return null;
        }
        catch (Exception exception)
        {
            string reason = Callbacks.Describe(exception);
            failures[workload] = new FrameFailure(reason, ExceptionDispatchInfo.Capture(exception));
            Callbacks.Cancel(exception);
            return Callbacks.Reason(reason);
        }
        finally
        {
            Callbacks.Depth--;
        }
    }
}
