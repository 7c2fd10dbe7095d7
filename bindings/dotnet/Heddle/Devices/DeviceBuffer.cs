namespace Heddle;

/// <summary>Memory on a device. Its copies and fills run on the queue that made it.</summary>
/// <remarks>Dispose of a large one: the collector does not see device memory, so it may be slow to free it.</remarks>
public unsafe class DeviceBuffer : IDisposable
{
    private DeviceQueue? queue;

    internal DeviceBuffer(heddle_buffer* buffer, DeviceQueue? queue)
    {
        Handle = new(buffer, C->heddle_buffer_release);
        this.queue = queue;
        using var scope = new CallScope();
        var info = Sized<heddle_buffer_info>();
        Check(C->heddle_buffer_get_info(scope.Use(Handle), &info));
        Count = (long)info.count;
        ElementType = info.type;
        ElementSize = (long)info.element_size;
        Address = info.address;
    }

    /// <summary>Its number of elements.</summary>
    public long Count { get; }

    /// <summary>Their type.</summary>
    public ElementType ElementType { get; }

    /// <summary>The bytes in each.</summary>
    public long ElementSize { get; }

    /// <summary>On the device, for other CUDA code. Keep the buffer alive while that uses it.</summary>
    public ulong Address { get; }

    /// <summary>The queue that made it.</summary>
    public DeviceQueue Queue => queue is { Handle.IsDisposed: false } open ? open : queue = GetQueue();

    internal NativeHandle<heddle_buffer> Handle { get; }

    /// <summary>Copies from a host array or span of its type and count, which is the caller's again on return.</summary>
    public void Upload(ArrayView source) => Copy(source, C->heddle_buffer_upload);

    /// <summary>Copies to a host array or span of its type and count, after the queue's earlier work.</summary>
    public void Download(ArrayView destination) => Copy(destination, C->heddle_buffer_download);

    /// <summary>As <see cref="Upload"/>, on the thread pool. The token cancels a copy that has not begun.</summary>
    public Task UploadAsync(Array source, CancellationToken cancellationToken = default) =>
        Task.Run(() => Upload(source), cancellationToken);

    /// <summary>As <see cref="Download"/>, on the thread pool. The token cancels a copy that has not begun.</summary>
    public Task DownloadAsync(Array destination, CancellationToken cancellationToken = default) =>
        Task.Run(() => Download(destination), cancellationToken);

    /// <summary>Queues the setting of every element to a value, which is converted as a kernel's argument is.</summary>
    public void Fill(Argument value)
    {
        using var scope = new CallScope();
        fixed (byte* span = value)
        {
            heddle_value native = default;
            value.Write(scope, span, &native);
            Check(C->heddle_buffer_fill(scope.Use(Handle), &native));
        }
    }

    /// <summary>Some of its elements. The view shares the memory, and keeps it alive.</summary>
    public DeviceBuffer View(long first, long count) => new(CreateView(first, count), Queue);

    /// <summary>Releases it. Queued work that uses it goes on.</summary>
    public void Dispose()
    {
        Handle.Dispose();
        GC.SuppressFinalize(this);
    }

    private protected heddle_buffer* CreateView(long first, long count)
    {
        using var scope = new CallScope();
        heddle_buffer* view;
        Check(C->heddle_buffer_view(
            scope.Use(Handle), Unsigned(first, nameof(first)), Unsigned(count, nameof(count)), &view));
        return view;
    }

    private void Copy(ArrayView host, delegate* unmanaged[Cdecl]<heddle_buffer*, heddle_array*, Status> copy)
    {
        using var scope = new CallScope();
        fixed (byte* span = host)
        {
            heddle_array array = host.ToNative(scope, span);
            Check(copy(scope.Use(Handle), &array));
        }
    }

    private DeviceQueue GetQueue()
    {
        using var scope = new CallScope();
        heddle_queue* found;
        Check(C->heddle_buffer_get_queue(scope.Use(Handle), &found));
        return new DeviceQueue(new QueueHandle(found), null);
    }
}

/// <summary>Memory on a device, for numbers or blittable structs.</summary>
/// <typeparam name="T">The type of its elements.</typeparam>
public sealed unsafe class DeviceBuffer<T> : DeviceBuffer where T : unmanaged
{
    internal DeviceBuffer(heddle_buffer* buffer, DeviceQueue? queue) : base(buffer, queue)
    {
    }

    /// <summary>Its contents, after the queue's earlier work.</summary>
    public T[] ToArray()
    {
        var contents = new T[Count];
        Download((Array)contents);
        return contents;
    }

    /// <summary>As <see cref="ToArray"/>, on the thread pool. The token cancels a copy that has not begun.</summary>
    public Task<T[]> ToArrayAsync(CancellationToken cancellationToken = default) => Task.Run(ToArray, cancellationToken);

    /// <summary>Queues the setting of every element to a value.</summary>
    public void Fill(T value) => Fill(Argument.ByValue(in value));

    /// <inheritdoc cref="DeviceBuffer.View"/>
    public new DeviceBuffer<T> View(long first, long count) => new(CreateView(first, count), Queue);
}
