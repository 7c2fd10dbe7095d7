namespace Heddle;

/// <summary>One parameter of a kernel.</summary>
/// <param name="Name">It is empty where it is not known.</param>
/// <param name="Spelling">The type in C++, such as "const float4*".</param>
/// <param name="Type">Of the value, or of what a pointer points to. For a vector, that of its lanes.</param>
/// <param name="ElementSize">Likewise, in bytes, but of a whole vector. It is 0 for void.</param>
/// <param name="Lanes">4 for a float4, and 1 for what is no vector.</param>
/// <param name="IsPointer">Whether it is a pointer.</param>
/// <param name="IsConst">Whether it is a pointer to const.</param>
public sealed record KernelParameter(
    string Name, string Spelling, ElementType Type, long ElementSize, int Lanes, bool IsPointer, bool IsConst);

/// <summary>A compiled kernel. It may outlive its module and its device.</summary>
public sealed unsafe class Kernel : Launchable, IDisposable
{
    private readonly NativeHandle<heddle_kernel> handle;

    internal Kernel(heddle_kernel* kernel, Device? device) : base(device) =>
        handle = new(kernel, C->heddle_kernel_release);

    /// <summary>As in the source.</summary>
    public string Name => Read(info => Utf8.Decode(info.name));

    /// <summary>Such as "saxpy(float a, const float* x, float* y, int n)".</summary>
    public string Signature => Read(info => Utf8.Decode(info.signature));

    /// <summary>How the CPU runs it: "vector" or "scalar". It is empty for a GPU.</summary>
    public string Path => Read(info => Utf8.Decode(info.path));

    /// <summary>Why it takes that path.</summary>
    public string PathReason => Read(info => Utf8.Decode(info.path_reason));

    /// <summary>In their order.</summary>
    public IReadOnlyList<KernelParameter> Parameters => Read(info => ReadList(info.parameter_count, ReadParameter));

    /// <summary>Releases it. Queued launches go on.</summary>
    public void Dispose() => handle.Dispose();

    private protected override Status Submit(
        in CallScope scope, heddle_launch_options* options, heddle_value* values, ulong count, heddle_choice** choice) =>
        C->heddle_launch(scope.Use(handle), options, values, count);

    private T Read<T>(Func<heddle_kernel_info, T> read)
    {
        using var scope = new CallScope();
        var info = Sized<heddle_kernel_info>();
        Check(C->heddle_kernel_get_info(scope.Use(handle), &info));
        return read(info);
    }

    private KernelParameter ReadParameter(ulong index)
    {
        using var scope = new CallScope();
        var info = Sized<heddle_parameter_info>();
        Check(C->heddle_kernel_get_parameter(scope.Use(handle), index, &info));
        return new(
            Utf8.Decode(info.name), Utf8.Decode(info.spelling), info.type, (long)info.element_size, (int)info.lanes,
            info.is_pointer != 0, info.is_const != 0);
    }
}
