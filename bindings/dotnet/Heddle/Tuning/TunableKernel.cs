namespace Heddle;

/// <summary>A kernel with a candidate for each combination of its parameters' values.</summary>
/// <remarks>The first launch of each size class makes the choice. Trials leave the arrays as they found them.</remarks>
public sealed unsafe class TunableKernel : Launchable, IDisposable
{
    private readonly NativeHandle<heddle_tunable> handle;

    private TunableKernel(Device device, string input, bool isPath, TunableOptions options) : base(device)
    {
        using var scope = new CallScope();
        heddle_tunable_options native = Required(options, nameof(options)).ToNative(scope);
        var create = isPath ? C->heddle_tunable_create_from_file : C->heddle_tunable_create;
        heddle_tunable* tunable;
        Check(create(scope.Use(Required(device, nameof(device)).Handle), scope.Text(input), &native, &tunable));
        handle = new(tunable, C->heddle_tunable_release);
    }

    /// <summary>Compiles nothing yet.</summary>
    public static TunableKernel FromSource(Device device, string source, TunableOptions options) =>
        new(device, Required(source, nameof(source)), isPath: false, options);

    /// <summary>As <see cref="FromSource"/>, from a file.</summary>
    public static TunableKernel FromFile(Device device, string path, TunableOptions options) =>
        new(device, Required(path, nameof(path)), isPath: true, options);

    /// <summary>A candidate that compiles, to learn the parameters from.</summary>
    public Kernel Sample()
    {
        using var scope = new CallScope();
        heddle_kernel* kernel;
        Check(C->heddle_tunable_get_sample(scope.Use(handle), &kernel));
        return new Kernel(kernel, Owner);
    }

    /// <summary>That candidate's module, for its log.</summary>
    public KernelModule SampleModule()
    {
        using var scope = new CallScope();
        heddle_module* module;
        Check(C->heddle_tunable_get_sample_module(scope.Use(handle), &module));
        return new KernelModule(module, Owner);
    }

    /// <summary>Gives a <c>__device__</c> or <c>__constant__</c> variable these contents in every candidate.</summary>
    public void SetVariable(string name, ArrayView contents)
    {
        using var scope = new CallScope();
        fixed (byte* span = contents)
        {
            heddle_array array = contents.ToNative(scope, span);
            Check(C->heddle_tunable_set_variable(scope.Use(handle), scope.Text(Required(name, nameof(name))), &array));
        }
    }

    /// <summary>The choice for such a launch, which is made now if need be. The arrays stay as they are.</summary>
    public Choice Choose(in Grid grid, params object?[]? arguments)
    {
        heddle_choice* choice;
        Submit(grid, LaunchFlags.Prepare, Listed(arguments), &choice);
        return Choice.Take(choice);
    }

    /// <summary>As <see cref="Choose"/>, on the thread pool.</summary>
    /// <remarks>Trials report progress, and can be cancelled, under a <see cref="Selector"/> that was made in .NET.</remarks>
    public Task<Choice> ChooseAsync(
        Grid grid, object?[] arguments, IProgress<ProgressReport>? progress = null,
        CancellationToken cancellationToken = default)
    {
        object?[] kept = [.. Listed(arguments)];
        return Operation.Run(() => Choose(grid, kept), progress, cancellationToken);
    }

    /// <summary>Releases it. Queued launches go on.</summary>
    public void Dispose() => handle.Dispose();

    private protected override Status Submit(
        in CallScope scope, heddle_launch_options* options, heddle_value* values, ulong count, heddle_choice** choice) =>
        C->heddle_tunable_launch(scope.Use(handle), options, values, count, choice);
}
