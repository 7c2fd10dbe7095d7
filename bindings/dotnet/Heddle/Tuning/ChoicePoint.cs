namespace Heddle;

/// <summary>A place where one of several candidates must be taken. A selector is asked about each once.</summary>
/// <param name="Name">Such as "dot".</param>
/// <param name="SizeClass">See <see cref="SizeClassOf"/>.</param>
/// <param name="Inputs">Their formats, such as "float32, float32".</param>
/// <param name="Outputs">Likewise.</param>
/// <param name="Source">Any text that changes when the candidates' code does.</param>
/// <param name="Kind">A device's architecture. Where it is empty, the queue gives it.</param>
/// <param name="Units">The SMs or threads. Where it is 0, the queue gives it.</param>
public sealed record ChoicePoint(
    string Name, int SizeClass = 0, string Inputs = "", string Outputs = "", string Source = "", string Kind = "",
    int Units = 0)
{
    /// <summary>The base-2 logarithm of a size, rounded up.</summary>
    public static unsafe int SizeClassOf(long size) => (int)C->heddle_size_class(Unsigned(size, nameof(size)));

    internal static unsafe ChoicePoint Read(heddle_choice_point* point) => new(
        Utf8.Decode(point->name), (int)point->size_class, Utf8.Decode(point->inputs), Utf8.Decode(point->outputs),
        Utf8.Decode(point->source), Utf8.Decode(point->kind), (int)point->units);

    internal unsafe heddle_choice_point ToNative(in CallScope scope) => Sized<heddle_choice_point>() with
    {
        name = scope.Text(Name),
        kind = scope.Text(Kind),
        inputs = scope.Text(Inputs),
        outputs = scope.Text(Outputs),
        source = scope.Text(Source),
        size_class = Unsigned(SizeClass, nameof(SizeClass)),
        units = Unsigned(Units, nameof(Units)),
    };
}

/// <summary>One way to do the work of a <see cref="ChoicePoint"/>.</summary>
/// <param name="Implementation">Such as "avx2".</param>
/// <param name="Tactic">Such as "tiles=32".</param>
/// <param name="WorkspaceBytes">The memory that it needs.</param>
/// <param name="Inputs">Their formats, or null for the choice point's.</param>
/// <param name="Outputs">Likewise.</param>
public sealed record Candidate(
    string Implementation, string Tactic = "", long WorkspaceBytes = 0, string? Inputs = null, string? Outputs = null)
{
    internal static unsafe Candidate Read(heddle_candidate* candidate) => new(
        Utf8.Decode(candidate->implementation), Utf8.Decode(candidate->tactic), (long)candidate->workspace_bytes,
        Utf8.Decode(candidate->inputs), Utf8.Decode(candidate->outputs));

    /// <summary>Equal for the program's own object and for the one that the native library gives back.</summary>
    internal Candidate IdentityAt(ChoicePoint point) =>
        new(Implementation ?? "", Tactic ?? "", 0, Inputs ?? point.Inputs, Outputs ?? point.Outputs);

    internal unsafe heddle_candidate ToNative(in CallScope scope) => Sized<heddle_candidate>() with
    {
        implementation = scope.Text(Implementation),
        tactic = scope.Text(Tactic),
        inputs = scope.Text(Inputs),
        outputs = scope.Text(Outputs),
        workspace_bytes = Unsigned(WorkspaceBytes, nameof(WorkspaceBytes)),
    };
}
