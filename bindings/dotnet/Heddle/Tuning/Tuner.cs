using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Heddle;

/// <summary>How the program's own candidates are tried.</summary>
public sealed class ChooseOptions
{
    /// <summary>Runs the candidate with that index, for a trial.</summary>
    /// <remarks>A <see cref="HeddleException"/> drops the candidate. Any other exception reaches the caller.</remarks>
    public Action<int>? Run { get; set; }

    /// <summary>What a run writes. Each run starts from their present contents, which they have again at the end.</summary>
    public IList<ArrayRef> Outputs { get; set; } = [];

    /// <summary>How far, as a share, a candidate's floats may be from the first candidate's.</summary>
    public double? Tolerance { get; set; }

    /// <summary>Null is the process's.</summary>
    public Selector? Selector { get; set; }

    /// <summary>Where the candidates' work goes. It is waited for after each run. Null is the CPU's.</summary>
    public DeviceQueue? Queue { get; set; }

    internal ChooseOptions Copy()
    {
        var copy = (ChooseOptions)MemberwiseClone();
        copy.Outputs = [.. Outputs];
        return copy;
    }
}

/// <summary>Chooses among the program's own candidates, as Heddle does among its own.</summary>
public static unsafe class Tuner
{
    private static readonly IntPtr RunCallback = Callbacks.Export<heddle_run_callback>(Run);

    /// <summary>The program then runs the one that is chosen.</summary>
    /// <remarks>Trials report progress, and can be cancelled, under a <see cref="Selector"/> that was made in .NET.</remarks>
    public static Choice Choose(
        ChoicePoint point, IReadOnlyList<Candidate> candidates, ChooseOptions? options = null,
        IProgress<ProgressReport>? progress = null, CancellationToken cancellationToken = default)
    {
        options ??= new ChooseOptions();
        using var operation = new Operation(progress, cancellationToken);
        using var scope = new CallScope();
        heddle_choice_point nativePoint = Required(point, nameof(point)).ToNative(scope);
        Candidate[] offered = [.. Required(candidates, nameof(candidates))];
        heddle_candidate** pointers = ToNative(scope, offered);
        heddle_choose_options native = ToNative(scope, options);
        native.user = Callbacks.Retain(new Trials(options.Run, operation));
        heddle_choice* choice;
        Status status = C->heddle_choose(&nativePoint, pointers, (ulong)offered.Length, &native, &choice);
        GCHandle.FromIntPtr((IntPtr)native.user).Free();
        try
        {
            Check(status);
            return Choice.Take(choice);
        }
        finally
        {
            operation.Failure?.Throw();
        }
    }

    /// <summary>As <see cref="Choose"/>, on the thread pool.</summary>
    public static Task<Choice> ChooseAsync(
        ChoicePoint point, IReadOnlyList<Candidate> candidates, ChooseOptions? options = null,
        IProgress<ProgressReport>? progress = null, CancellationToken cancellationToken = default)
    {
        candidates = [.. Required(candidates, nameof(candidates))];
        options = options?.Copy();
        return Task.Run(() => Choose(point, candidates, options, progress, cancellationToken), cancellationToken);
    }

    private static heddle_candidate** ToNative(in CallScope scope, Candidate[] candidates)
    {
        heddle_candidate* all = scope.Allocate<heddle_candidate>(candidates.Length);
        var pointers = (heddle_candidate**)scope.Allocate<IntPtr>(candidates.Length);
        for (int index = 0; index < candidates.Length; index++)
        {
            all[index] = Required(candidates[index], nameof(candidates)).ToNative(scope);
            pointers[index] = all + index;
        }
        return pointers;
    }

    private static heddle_choose_options ToNative(in CallScope scope, ChooseOptions options)
    {
        var native = Sized<heddle_choose_options>();
        native.selector = scope.Use(options.Selector?.Handle);
        native.queue = scope.Use(options.Queue?.Handle);
        native.run = options.Run is null ? IntPtr.Zero : RunCallback;
        ArrayRef[] outputs = [.. options.Outputs];
        native.outputs = scope.Allocate<heddle_array>(outputs.Length);
        foreach (ArrayRef output in outputs)
        {
            native.outputs[native.output_count++] = ArrayView.ToNative(scope, output.Target);
        }
        native.tolerance = options.Tolerance ?? 0;
        native.has_tolerance = Flag(options.Tolerance.HasValue);
        return native;
    }

    private static byte* Run(void* user, ulong index)
    {
        Trials trials = Callbacks.State<Trials>(user);
        try
        {
            trials.Operation.Failure?.Throw();
            trials.Run!((int)index);
            return null;
        }
        catch (Exception exception)
        {
            if (exception is not HeddleException)
            {
                trials.Operation.Failure ??= ExceptionDispatchInfo.Capture(exception);
            }
            return Callbacks.Reason(Callbacks.Describe(exception));
        }
    }

    private sealed record Trials(Action<int>? Run, Operation Operation);
}
