using System.Runtime.CompilerServices;

namespace Heddle;

/// <summary>A <see cref="Kernel"/> or a <see cref="TunableKernel"/>.</summary>
/// <remarks>
/// A host array for <c>const T*</c> is copied in, and one for <c>T*</c> is copied in and back. A number is converted to
/// the parameter's type, or refused. For a null pointer, write <see cref="Argument.Null"/>.
/// </remarks>
public abstract class Launchable
{
    private const int FewUnboxed = 6;
    private const int MostUnboxed = 16;

    private protected Launchable(Device? device) => Owner = device;

    /// <summary>Null for code that was compiled for an architecture.</summary>
    private protected Device? Owner { get; }

    /// <summary>With a host array, returns when the results are back. With buffers alone, returns once queued.</summary>
    /// <remarks>This form allocates nothing. Other objects, and more arguments, go to one that boxes them.</remarks>
    // By value, the arguments would take longer to copy than the native launch takes.
    public unsafe void Launch(
        in Grid grid,
        in Argument a1 = default, in Argument a2 = default, in Argument a3 = default, in Argument a4 = default,
        in Argument a5 = default, in Argument a6 = default)
    {
        heddle_value* values = stackalloc heddle_value[FewUnboxed];
        using var scope = new CallScope();
        fixed (byte* p1 = a1, p2 = a2, p3 = a3, p4 = a4, p5 = a5, p6 = a6)
        {
            var list = new ArgumentList(scope, values);
            list.Add(a1, p1);
            list.Add(a2, p2);
            list.Add(a3, p3);
            list.Add(a4, p4);
            list.Add(a5, p5);
            list.Add(a6, p6);
            _ = ClearUpperHalves();
            SubmitWritten(scope, grid, 0, values, list.Count, null);
        }
    }

    /// <summary>The same with up to 16 arguments.</summary>
    // Each parameter takes time, given or not.
    public unsafe void Launch(
        in Grid grid, in Argument a1, in Argument a2, in Argument a3, in Argument a4, in Argument a5, in Argument a6,
        in Argument a7, in Argument a8 = default,
        in Argument a9 = default, in Argument a10 = default, in Argument a11 = default, in Argument a12 = default,
        in Argument a13 = default, in Argument a14 = default, in Argument a15 = default, in Argument a16 = default)
    {
        heddle_value* values = stackalloc heddle_value[MostUnboxed];
        using var scope = new CallScope();
        fixed (byte* p1 = a1, p2 = a2, p3 = a3, p4 = a4, p5 = a5, p6 = a6, p7 = a7, p8 = a8,
            p9 = a9, p10 = a10, p11 = a11, p12 = a12, p13 = a13, p14 = a14, p15 = a15, p16 = a16)
        {
            var list = new ArgumentList(scope, values);
            list.Add(a1, p1);
            list.Add(a2, p2);
            list.Add(a3, p3);
            list.Add(a4, p4);
            list.Add(a5, p5);
            list.Add(a6, p6);
            list.Add(a7, p7);
            list.Add(a8, p8);
            list.Add(a9, p9);
            list.Add(a10, p10);
            list.Add(a11, p11);
            list.Add(a12, p12);
            list.Add(a13, p13);
            list.Add(a14, p14);
            list.Add(a15, p15);
            list.Add(a16, p16);
            _ = ClearUpperHalves();
            SubmitWritten(scope, grid, 0, values, list.Count, null);
        }
    }

    /// <summary>The same, for arguments that are known only at run time: see <see cref="Argument.From"/>.</summary>
    public unsafe void Launch(in Grid grid, object?[]? arguments) => Submit(grid, 0, Listed(arguments), null);

    /// <summary>Launches from the thread pool. The task ends when the kernel has, and the results are back.</summary>
    /// <remarks>Tasks keep no order among themselves: await one before the work that needs its results.</remarks>
    public Task LaunchAsync(in Grid grid, params object?[]? arguments) =>
        LaunchAsync(grid, arguments, CancellationToken.None);

    /// <summary>The same with a token, which cancels a launch that has not begun. A kernel cannot be stopped.</summary>
    public Task LaunchAsync(in Grid grid, object?[]? arguments, CancellationToken cancellationToken)
    {
        Grid shape = grid;
        object?[] kept = [.. Listed(arguments)];
        return Task.Run(
            () =>
            {
                using var operation = new Operation(null, cancellationToken);
                Enqueue(shape, kept).Wait();
            },
            cancellationToken);
    }

    /// <summary>Returns once queued, even with host arrays. Leave those alone until the queue's Wait.</summary>
    /// <returns>The queue that it runs on. Host arrays stay pinned until its Wait or its Dispose.</returns>
    public unsafe DeviceQueue Enqueue(in Grid grid, params object?[]? arguments)
    {
        arguments = Listed(arguments);
        DeviceQueue? queue = grid.Queue ?? arguments.Select(Unwrap).OfType<DeviceBuffer>().FirstOrDefault()?.Queue ??
            Owner?.OrReopened().Queue;
        IEnumerable<Array> arrays = arguments.Select(Unwrap).OfType<Array>();
        using var scope = new CallScope();
        scope.Use(queue?.Handle);
        try
        {
            // Arrays stay pinned from here until the queue has them, since the scope outlasts both.
            Submit(scope, grid, LaunchFlags.Async, arguments, null);
        }
        catch (HeddleException failure) when (failure.Status != Status.Argument)
        {
            // It may have queued some of its copies.
            queue?.Handle.PinUntilWait(arrays);
            throw;
        }
        // With no queue there is no device, and the launch has been refused.
        queue!.Handle.PinUntilWait(arrays);
        return queue;
    }

    /// <summary>Checks a launch and makes its machine code, but runs nothing.</summary>
    public unsafe void Prepare(in Grid grid, params object?[]? arguments) =>
        Submit(grid, LaunchFlags.Prepare, Listed(arguments), null);

    /// <summary>C# passes a lone null, or a lone array of arrays, as the whole list.</summary>
    private protected static object?[] Listed(object?[]? arguments) =>
        (arguments is null or Array[]) ? new object?[] { arguments } : arguments;

    private protected unsafe void Submit(in Grid grid, LaunchFlags flags, object?[] arguments, heddle_choice** choice)
    {
        using var scope = new CallScope();
        Submit(scope, grid, flags, arguments, choice);
    }

    private protected abstract unsafe Status Submit(
        in CallScope scope, heddle_launch_options* options, heddle_value* values, ulong count, heddle_choice** choice);

    /// <summary>
    /// After AVX, Intel's processors run native SSE slowly until a vzeroupper. .NET 8 puts none before a native call, but
    /// begins every method that has floating-point code with one.
    /// </summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static double ClearUpperHalves() => 0;

    private static object? Unwrap(object? argument) => argument switch
    {
        ArrayRef { Target: HostRange range } => range.Owner,
        ArrayRef array => array.Target,
        _ => argument,
    };

    private unsafe void Submit(
        in CallScope scope, in Grid grid, LaunchFlags flags, object?[] arguments, heddle_choice** choice)
    {
        heddle_value* values = scope.Allocate<heddle_value>(arguments.Length);
        for (int index = 0; index < arguments.Length; index++)
        {
            Argument.From(arguments[index]).Write(scope, null, values + index);
        }
        SubmitWritten(scope, grid, flags, values, (ulong)arguments.Length, choice);
    }

    // Apart, since a method that calls native code begins with a call into the runtime, which has SSE too.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private unsafe void SubmitWritten(
        in CallScope scope, in Grid grid, LaunchFlags flags, heddle_value* values, ulong count, heddle_choice** choice)
    {
        heddle_launch_options options;
        grid.Write(scope, flags, &options);
        Check(Submit(scope, &options, values, count, choice));
    }

    private unsafe ref struct ArgumentList
    {
        private readonly CallScope scope;
        private readonly heddle_value* values;
        private ulong position;

        public ArgumentList(CallScope scope, heddle_value* values)
        {
            this.scope = scope;
            this.values = values;
        }

        /// <summary>Up to the last that was given. A gap before it has no kind, which the launch refuses.</summary>
        public ulong Count { get; private set; }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Add(scoped in Argument argument, byte* span)
        {
            if (argument.IsGiven)
            {
                argument.Write(scope, span, values + position);
                Count = position + 1;
            }
            position++;
        }
    }
}

/// <summary>The form of Launch that takes any objects.</summary>
/// <remarks>As an extension, it is chosen only where the form that allocates nothing does not fit.</remarks>
public static class LaunchableExtensions
{
    /// <summary>Launches with structs, enums or any number of arguments: see <see cref="Argument.From"/>.</summary>
    public static void Launch(this Launchable kernel, in Grid grid, params object?[]? arguments) =>
        Required(kernel, nameof(kernel)).Launch(grid, arguments);
}
