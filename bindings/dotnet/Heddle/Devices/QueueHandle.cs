using System.Runtime.InteropServices;

namespace Heddle;

/// <summary>A queue, with the pins on the host arrays that its next wait may write.</summary>
internal sealed unsafe class QueueHandle(heddle_queue* queue, bool isBorrowed = false)
    : NativeHandle<heddle_queue>(queue, isBorrowed ? null : C->heddle_queue_release)
{
    private readonly List<GCHandle> pins = [];

    public bool HasPins
    {
        get
        {
            lock (pins)
            {
                return pins.Count != 0;
            }
        }
    }

    /// <summary>Call it after the launch, so that a wait which frees these pins has begun after it too.</summary>
    public void PinUntilWait(IEnumerable<Array> arrays)
    {
        lock (pins)
        {
            pins.AddRange(
                arrays.Where(array => Element.Of(array.GetType().GetElementType()!).IsUsable)
                    .Select(array => GCHandle.Alloc(array, GCHandleType.Pinned)));
        }
    }

    /// <summary>The caller holds the handle open. A wait that fails gives up its arrays too.</summary>
    public Status Wait()
    {
        GCHandle[] covered;
        lock (pins)
        {
            covered = pins.ToArray();
            pins.Clear();
        }
        Status status = C->heddle_queue_wait((heddle_queue*)handle);
        foreach (GCHandle pin in covered)
        {
            pin.Free();
        }
        return status;
    }

    protected override bool ReleaseHandle()
    {
        // A wait through another handle could write the arrays after they had moved.
        if (HasPins)
        {
            _ = Wait();
        }
        return base.ReleaseHandle();
    }
}
