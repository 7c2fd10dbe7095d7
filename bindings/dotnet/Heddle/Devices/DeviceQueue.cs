namespace Heddle;

/// <summary>What other CUDA code needs to work on a queue. They are valid while the queue lives.</summary>
/// <param name="Stream">A CUstream, which is also a cudaStream_t.</param>
/// <param name="Context">A CUcontext.</param>
/// <param name="GreenContext">A CUgreenCtx, or zero where the queue has the whole device.</param>
public readonly record struct CudaHandles(IntPtr Stream, IntPtr Context, IntPtr GreenContext);

/// <summary>Work on one queue runs in order. A <see cref="Heddle.Device"/> converts to its default queue.</summary>
public sealed unsafe class DeviceQueue : IDisposable
{
    private Device? device;

    internal DeviceQueue(QueueHandle handle, Device? device)
    {
        Handle = handle;
        this.device = device;
    }

    /// <summary>The device that it belongs to.</summary>
    public Device Device => device is { Handle.IsDisposed: false } open ? open : device = GetDevice();

    /// <summary>The SMs or threads that its work runs on.</summary>
    public int Units
    {
        get
        {
            using var scope = new CallScope();
            uint units;
            Check(C->heddle_queue_get_units(scope.Use(Handle), &units));
            return (int)units;
        }
    }

    internal QueueHandle Handle { get; }

    /// <summary>The device's default queue.</summary>
    public static implicit operator DeviceQueue(Device device) => device?.Queue!;

    /// <summary>A buffer whose contents are undefined.</summary>
    public DeviceBuffer<T> Allocate<T>(long count) where T : unmanaged
    {
        Element element = Element.Require<T>();
        using var scope = new CallScope();
        heddle_buffer* buffer;
        Check(C->heddle_buffer_create(
            scope.Use(Handle), element.Type, (ulong)element.StructSize, Unsigned(count, nameof(count)), &buffer));
        return new DeviceBuffer<T>(buffer, this);
    }

    /// <summary>A buffer on memory that other CUDA code owns, and keeps until the work on it is done.</summary>
    public DeviceBuffer<T> WrapMemory<T>(ulong address, long count) where T : unmanaged
    {
        Element element = Element.Require<T>();
        using var scope = new CallScope();
        heddle_buffer* buffer;
        Check(C->heddle_buffer_wrap(scope.Use(Handle), element.Type, (ulong)element.StructSize,
            Unsigned(count, nameof(count)), address, &buffer));
        return new DeviceBuffer<T>(buffer, this);
    }

    /// <summary>A buffer with a copy of the array.</summary>
    public DeviceBuffer<T> Upload<T>(T[] source) where T : unmanaged =>
        Upload<T>((ArrayView)Required<Array>(source, nameof(source)));

    /// <summary>A buffer with a copy of the matrix, row by row.</summary>
    public DeviceBuffer<T> Upload<T>(T[,] source) where T : unmanaged =>
        Upload<T>((ArrayView)Required<Array>(source, nameof(source)));

    /// <summary>A buffer with a copy of a span, or of an array of any rank.</summary>
    public DeviceBuffer<T> Upload<T>(ArrayView source) where T : unmanaged
    {
        DeviceBuffer<T> buffer = Allocate<T>(source.Count);
        try
        {
            buffer.Upload(source);
            return buffer;
        }
        catch
        {
            buffer.Dispose();
            throw;
        }
    }

    /// <summary>Returns when all that was queued is done, and reports a fault in it.</summary>
    public void Wait()
    {
        using var scope = new CallScope();
        scope.Use(Handle);
        Check(Handle.Wait());
    }

    /// <summary>As <see cref="Wait"/>, on the thread pool. The token ends the task, but not the work.</summary>
    /// <remarks>After a cancellation, wait again before touching the host arrays of an Enqueue.</remarks>
    public Task WaitAsync(CancellationToken cancellationToken = default) =>
        Operation.RunOrAbandon(Wait, cancellationToken);

    /// <summary>Marks the work queued so far.</summary>
    public QueueEvent Record()
    {
        using var scope = new CallScope();
        heddle_event* recorded;
        Check(C->heddle_queue_record(scope.Use(Handle), &recorded));
        return new QueueEvent(recorded);
    }

    /// <summary>Work queued from now on starts after the event.</summary>
    public void After(QueueEvent recorded)
    {
        using var scope = new CallScope();
        Check(C->heddle_queue_after(scope.Use(Handle), scope.Use(Required(recorded, nameof(recorded)).Handle)));
    }

    /// <summary>Its stream and context. Keep the queue alive while other code uses them.</summary>
    public CudaHandles GetCudaHandles()
    {
        using var scope = new CallScope();
        var handles = Sized<heddle_cuda_handles>();
        Check(C->heddle_queue_get_cuda_handles(scope.Use(Handle), &handles));
        return new((IntPtr)handles.stream, (IntPtr)handles.context, (IntPtr)handles.green_context);
    }

    /// <summary>Releases it, after waiting for results that it owes to host arrays. Other work goes on.</summary>
    public void Dispose() => Handle.Dispose();

    private Device GetDevice()
    {
        using var scope = new CallScope();
        heddle_device* found;
        Check(C->heddle_queue_get_device(scope.Use(Handle), &found));
        return new Device(found);
    }
}
