namespace Heddle;

/// <summary>A compiled source, from <see cref="Device.Compile"/>. Its kernels and variables may outlive it.</summary>
public sealed unsafe class KernelModule : IDisposable
{
    private readonly NativeHandle<heddle_module> handle;
    private readonly Device? device;

    internal KernelModule(heddle_module* module, Device? device)
    {
        handle = new(module, C->heddle_module_release);
        this.device = device;
    }

    /// <summary>What it was compiled for, such as "sm_90".</summary>
    public string Architecture => Read(info => Utf8.Decode(info.architecture));

    /// <summary>The compiler's warnings.</summary>
    public string Log => Read(info => Utf8.Decode(info.log));

    /// <summary>It changes with the source, its headers, macros and flags.</summary>
    public string Fingerprint => Read(info => Utf8.Decode(info.fingerprint));

    /// <summary>Whether it came from the cache.</summary>
    public bool IsFromCache => Read(info => info.from_cache != 0);

    /// <summary>Whether it was compiled in checked mode.</summary>
    public bool IsChecked => Read(info => info.is_checked != 0);

    // The device's own object, since a wait through another would not end the pins that this one holds.
    private DeviceQueue? DefaultQueue => device?.OrReopened().Queue;

    /// <summary>Compiles for "cpu", "sm_90" and so on, with no such device. It can be inspected but not run.</summary>
    public static KernelModule CompileFor(string architecture, string source, CompileOptions? options = null) =>
        Compile(null, Required(architecture, nameof(architecture)), Required(source, nameof(source)), false, options);

    /// <summary>As <see cref="CompileFor"/>, from a file.</summary>
    public static KernelModule CompileFileFor(string architecture, string path, CompileOptions? options = null) =>
        Compile(null, Required(architecture, nameof(architecture)), Required(path, nameof(path)), true, options);

    /// <summary>By its name in the source: "saxpy", "image::blur", or "scale&lt;float&gt;", which is compiled if need be.</summary>
    public Kernel Kernel(string name)
    {
        using var scope = new CallScope();
        heddle_kernel* kernel;
        Check(C->heddle_module_get_kernel(scope.Use(handle), scope.Text(Required(name, nameof(name))), &kernel));
        return new Kernel(kernel, device);
    }

    /// <summary>All that have been compiled.</summary>
    public IReadOnlyList<Kernel> Kernels() => Read(info => ReadList(info.kernel_count, KernelAt));

    /// <summary>A <c>__device__</c> or <c>__constant__</c> variable, as a buffer on the device's default queue.</summary>
    public DeviceBuffer Variable(string name) => new(FindVariable(name), DefaultQueue);

    /// <summary>The same with a type, which its copies check against the variable's.</summary>
    public DeviceBuffer<T> Variable<T>(string name) where T : unmanaged => new(FindVariable(name), DefaultQueue);

    /// <summary>Releases it.</summary>
    public void Dispose() => handle.Dispose();

    internal static KernelModule Compile(
        Device? device, string? architecture, string input, bool isPath, CompileOptions? options)
    {
        using var scope = new CallScope();
        heddle_compile_options native = CompileOptions.ToNative(scope, options);
        native.architecture = scope.Text(architecture);
        var compile = isPath ? C->heddle_compile_file : C->heddle_compile;
        heddle_module* module;
        Check(compile(scope.Use(device?.Handle), scope.Text(input), &native, &module));
        return new KernelModule(module, device);
    }

    private Kernel KernelAt(ulong index)
    {
        using var scope = new CallScope();
        heddle_kernel* kernel;
        Check(C->heddle_module_get_kernel_at(scope.Use(handle), index, &kernel));
        return new Kernel(kernel, device);
    }

    private heddle_buffer* FindVariable(string name)
    {
        using var scope = new CallScope();
        heddle_buffer* buffer;
        Check(C->heddle_module_get_variable(scope.Use(handle), scope.Text(Required(name, nameof(name))), &buffer));
        return buffer;
    }

    private T Read<T>(Func<heddle_module_info, T> read)
    {
        using var scope = new CallScope();
        var info = Sized<heddle_module_info>();
        Check(C->heddle_module_get_info(scope.Use(handle), &info));
        return read(info);
    }
}
