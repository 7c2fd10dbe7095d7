namespace Heddle;

/// <summary>How a selector picks among the candidates that are permitted.</summary>
public enum Policy
{
    /// <summary>The first that works, with no timing. When a plan is recorded or preferred, the fastest.</summary>
    Default = 0,
    /// <summary>The fastest, by trials.</summary>
    Fastest = 1,
    /// <summary>The one that needs the least memory, with no timing.</summary>
    LeastWorkspace = 2,
}

/// <summary>What a selector does with its plan.</summary>
public enum PlanMode
{
    /// <summary>What HEDDLE_PLAN_MODE names, else <see cref="Prefer"/>.</summary>
    Default = 0,
    /// <summary>Choose anew, and add to the file.</summary>
    Record = 1,
    /// <summary>Take exactly what is recorded, or fail with <see cref="Status.Plan"/>.</summary>
    Replay = 2,
    /// <summary>Replay what can be, and record the rest.</summary>
    Prefer = 3,
}

/// <summary>The workspace limit narrows the candidates, then <see cref="Select"/> does, and the policy picks.</summary>
/// <remarks>Callbacks run on the thread that comes to the choice point, and what they throw reaches its caller.</remarks>
public sealed class SelectorOptions
{
    /// <summary>How it picks.</summary>
    public Policy Policy { get; set; }

    /// <summary>The most bytes that a candidate may need.</summary>
    public long? WorkspaceLimit { get; set; }

    /// <summary>A file. Null is what HEDDLE_PLAN names, if anything, and "" is no plan.</summary>
    public string? Plan { get; set; }

    /// <summary>What it does with the plan.</summary>
    public PlanMode PlanMode { get; set; }

    /// <summary>Whether to time every candidate, however many there are.</summary>
    public bool Exhaustive { get; set; }

    /// <summary>For each choice point. Zero is 60 s, or no limit if it is exhaustive.</summary>
    public TimeSpan Budget { get; set; }

    /// <summary>Gives the candidates that it permits, best first. A replayed choice does not come here.</summary>
    public Func<ChoicePoint, IReadOnlyList<Candidate>, IEnumerable<Candidate>>? Select { get; set; }

    /// <summary>Is told what was chosen, before it is used.</summary>
    public Action<Choice>? Report { get; set; }

    /// <summary>Is told how far the trials have come.</summary>
    public IProgress<ProgressReport>? Progress { get; set; }

    internal SelectorOptions Copy() => (SelectorOptions)MemberwiseClone();
}
