namespace Heddle;

/// <summary>What a <see cref="Device"/> is.</summary>
public enum DeviceKind
{
    /// <summary>The host's processor.</summary>
    Cpu = 1,
    /// <summary>An NVIDIA GPU.</summary>
    Gpu = 2,
}

/// <summary>A GPU, or the CPU. Any thread may use it, and what it made may outlive it.</summary>
public sealed unsafe partial class Device : IDisposable
{
    private DeviceQueue? queue;

    internal Device(heddle_device* device)
    {
        Handle = new(device, C->heddle_device_release);
        using var scope = new CallScope();
        var info = Sized<heddle_device_info>();
        Check(C->heddle_device_get_info(scope.Use(Handle), &info));
        Id = Utf8.Decode(info.id);
        Name = Utf8.Decode(info.name);
        Architecture = Utf8.Decode(info.architecture);
        Reason = Utf8.Decode(info.reason);
        Kind = info.kind;
        Units = (int)info.units;
        MemoryBytes = (long)info.memory_bytes;
        MaxSharedBytes = (long)info.max_shared_bytes;
        MaxBlockThreads = (int)info.max_block_threads;
        MaxBlock = Extent.Read(info.max_block);
        MaxGrid = Extent.Read(info.max_grid);
    }

    /// <summary>"cpu" or "gpu:N", as <see cref="Open"/> takes it.</summary>
    public string Id { get; }

    /// <summary>The model.</summary>
    public string Name { get; }

    /// <summary>"sm_90", or the CPU's SIMD level: "avx512", "avx2", "neon" or "baseline".</summary>
    public string Architecture { get; }

    /// <summary>Why this device was opened.</summary>
    public string Reason { get; }

    /// <summary>The CPU or a GPU.</summary>
    public DeviceKind Kind { get; }

    /// <summary>Whether it is a GPU.</summary>
    public bool IsGpu => Kind == DeviceKind.Gpu;

    /// <summary>Its SMs, or the CPU's threads.</summary>
    public int Units { get; }

    /// <summary>All of its memory.</summary>
    public long MemoryBytes { get; }

    /// <summary>In one block, static and dynamic together.</summary>
    public long MaxSharedBytes { get; }

    /// <summary>The most threads in one block.</summary>
    public int MaxBlockThreads { get; }

    /// <summary>The limit on each dimension of a block.</summary>
    public Extent MaxBlock { get; }

    /// <summary>The limit on each dimension of a grid.</summary>
    public Extent MaxGrid { get; }

    /// <summary>The default queue. It needs no Dispose.</summary>
    public DeviceQueue Queue => queue is { Handle.IsDisposed: false } open ? open : queue = GetQueue();

    internal NativeHandle<heddle_device> Handle { get; }

    /// <summary>What HEDDLE_DEVICE names, else a GPU if there is one, else the CPU. <see cref="Reason"/> says why.</summary>
    public static Device Best() => Open("auto");

    /// <summary>The host's processor.</summary>
    public static Device Cpu() => Open("cpu");

    /// <summary>That GPU. It never falls back, and its exception gives the cause and the remedy.</summary>
    public static Device Gpu(int ordinal = 0) => Open(FormattableString.Invariant($"gpu:{ordinal}"));

    /// <summary>"auto", "cpu", "gpu" or "gpu:N".</summary>
    public static Device Open(string name)
    {
        using var scope = new CallScope();
        heddle_device* device;
        Check(C->heddle_device_open(scope.Text(Required(name, nameof(name))), &device));
        return new Device(device);
    }

    /// <summary>For <see cref="CompileOptions.Check"/>: "auto" is then what HEDDLE_DEVICE names, else the CPU.</summary>
    public static Device OpenForChecking(string name = "auto")
    {
        using var scope = new CallScope();
        heddle_device* device;
        Check(C->heddle_device_open_for_checking(scope.Text(Required(name, nameof(name))), &device));
        return new Device(device);
    }

    /// <summary>Compiles CUDA C++, or takes it from the cache.</summary>
    /// <exception cref="CompileException">The source is wrong.</exception>
    public KernelModule Compile(string source, CompileOptions? options = null) =>
        KernelModule.Compile(this, null, Required(source, nameof(source)), isPath: false, options);

    /// <summary>As <see cref="Compile"/>, from a file.</summary>
    public KernelModule CompileFile(string path, CompileOptions? options = null) =>
        KernelModule.Compile(this, null, Required(path, nameof(path)), isPath: true, options);

    /// <summary>As <see cref="Compile"/>, on the thread pool. The token ends the task, but not the compiler.</summary>
    public Task<KernelModule> CompileAsync(
        string source, CompileOptions? options = null, CancellationToken cancellationToken = default)
    {
        options = options?.Copy();
        return Operation.RunOrAbandon(() => Compile(source, options), cancellationToken);
    }

    /// <summary>As <see cref="CompileAsync"/>, from a file.</summary>
    public Task<KernelModule> CompileFileAsync(
        string path, CompileOptions? options = null, CancellationToken cancellationToken = default)
    {
        options = options?.Copy();
        return Operation.RunOrAbandon(() => CompileFile(path, options), cancellationToken);
    }

    /// <inheritdoc cref="DeviceQueue.Allocate{T}"/>
    public DeviceBuffer<T> Allocate<T>(long count) where T : unmanaged => Queue.Allocate<T>(count);

    /// <inheritdoc cref="DeviceQueue.Upload{T}(T[])"/>
    public DeviceBuffer<T> Upload<T>(T[] source) where T : unmanaged => Queue.Upload(source);

    /// <inheritdoc cref="DeviceQueue.Upload{T}(T[,])"/>
    public DeviceBuffer<T> Upload<T>(T[,] source) where T : unmanaged => Queue.Upload(source);

    /// <inheritdoc cref="DeviceQueue.Upload{T}(ArrayView)"/>
    public DeviceBuffer<T> Upload<T>(ArrayView source) where T : unmanaged => Queue.Upload<T>(source);

    /// <summary>Another queue, whose work may run beside that of the others.</summary>
    /// <param name="units">At least so many SMs or threads, or 0 for the whole device.</param>
    public DeviceQueue CreateQueue(int units = 0)
    {
        using var scope = new CallScope();
        var options = Sized<heddle_queue_options>();
        options.units = Unsigned(units, nameof(units));
        heddle_queue* created;
        Check(C->heddle_queue_create(scope.Use(Handle), &options, &created));
        return new DeviceQueue(new QueueHandle(created), this);
    }

    /// <summary>A queue on a CUstream or cudaStream_t, which must outlive it and its buffers: dispose of them first.</summary>
    public DeviceQueue WrapStream(IntPtr stream)
    {
        using var scope = new CallScope();
        heddle_queue* created;
        Check(C->heddle_queue_wrap(scope.Use(Handle), (void*)stream, &created));
        return new DeviceQueue(new QueueHandle(created), this);
    }

    /// <summary>Gives back the released memory that is kept for reuse.</summary>
    public void Trim()
    {
        using var scope = new CallScope();
        Check(C->heddle_device_trim(scope.Use(Handle)));
    }

    /// <summary>Its id and its model.</summary>
    public override string ToString() => $"{Id} ({Name})";

    /// <summary>Releases this handle. Its queues, buffers and modules go on working.</summary>
    public void Dispose() => Handle.Dispose();

    /// <summary>For what has outlived this handle.</summary>
    internal Device OrReopened() => Handle.IsDisposed ? Open(Id) : this;

    private DeviceQueue GetQueue()
    {
        using var scope = new CallScope();
        heddle_queue* found;
        Check(C->heddle_device_get_queue(scope.Use(Handle), &found));
        return new DeviceQueue(new QueueHandle(found), this);
    }
}
