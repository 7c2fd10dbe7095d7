namespace Heddle;

/// <summary>Decides at choice points, and keeps to its choices. Where one is asked for, null is the process's.</summary>
public sealed unsafe class Selector : IDisposable
{
    private static readonly IntPtr SelectCallback = Callbacks.Export<heddle_select_callback>(Select);
    private static readonly IntPtr ReportCallback = Callbacks.Export<heddle_report_callback>(Report);
    private static readonly IntPtr ProgressCallback = Callbacks.Export<heddle_progress_callback>(
        (user, stage, done) => Operation.Report(Callbacks.State<SelectorOptions>(user).Progress, stage, done));

    private static bool isUsed;

    /// <summary>Reads the plan, if there is one. Later changes to the options do not reach it.</summary>
    public Selector(SelectorOptions? options = null)
    {
        options = options?.Copy() ?? new SelectorOptions();
        using var scope = new CallScope();
        var native = Sized<heddle_selector_options>();
        native.policy = options.Policy;
        native.has_workspace_limit = Flag(options.WorkspaceLimit.HasValue);
        native.workspace_limit = Unsigned(options.WorkspaceLimit ?? 0, nameof(options.WorkspaceLimit));
        native.plan = scope.Text(options.Plan);
        native.plan_mode = options.PlanMode;
        native.exhaustive = Flag(options.Exhaustive);
        native.budget_seconds = options.Budget.TotalSeconds;
        native.select = options.Select is null ? IntPtr.Zero : SelectCallback;
        native.report = options.Report is null ? IntPtr.Zero : ReportCallback;
        native.progress = ProgressCallback;
        native.release_user = Callbacks.ReleaseUser;
        native.user = Callbacks.Retain(options);
        heddle_selector* selector;
        Check(C->heddle_selector_create(&native, &selector));
        Handle = new(selector, C->heddle_selector_release);
    }

    internal NativeHandle<heddle_selector> Handle { get; }

    /// <summary>One that times the candidates, of those that need at most so many bytes.</summary>
    public static Selector Fastest(long? workspaceLimit = null) =>
        new(new SelectorOptions { Policy = Policy.Fastest, WorkspaceLimit = workspaceLimit });

    /// <summary>One that times the candidates, and adds its choices to a plan.</summary>
    public static Selector Recording(string plan) =>
        new(new SelectorOptions { Plan = Required(plan, nameof(plan)), PlanMode = PlanMode.Record });

    /// <summary>One that takes exactly what a plan has, or fails.</summary>
    public static Selector Replaying(string plan) =>
        new(new SelectorOptions { Plan = Required(plan, nameof(plan)), PlanMode = PlanMode.Replay });

    /// <summary>Makes it the process's selector, which serves the built-ins. Null brings back the default.</summary>
    public static void Use(Selector? selector)
    {
        using var scope = new CallScope();
        Check(C->heddle_use_selector(scope.Use(selector?.Handle)));
        isUsed = selector is not null;
    }

    /// <summary>Releases this handle. What uses the selector keeps it, and its callbacks, alive.</summary>
    public void Dispose() => Handle.Dispose();

    internal static void EndUse()
    {
        if (isUsed)
        {
            _ = C->heddle_use_selector(null);
        }
    }

    private static int Select(
        void* user, heddle_choice_point* point, heddle_candidate** candidates, ulong count, ulong* permitted,
        ulong* permittedCount)
    {
        try
        {
            ChoicePoint where = ChoicePoint.Read(point);
            Candidate[] offered = ReadList(count, index => Candidate.Read(candidates[index]));
            var indices = new Dictionary<Candidate, ulong>();
            for (ulong index = 0; index < count; index++)
            {
                indices[offered[index].IdentityAt(where)] = index;
            }
            ulong IndexOf(Candidate? one) => one is not null && indices.TryGetValue(one.IdentityAt(where), out ulong found)
                ? found
                : throw new HeddleException(
                    Status.Argument, $"Select may permit only what it was offered, but gave {(object?)one ?? "null"}.");
            IEnumerable<Candidate> given = Callbacks.State<SelectorOptions>(user).Select!(where, offered);
            ulong written = 0;
            foreach (ulong index in given.Select(IndexOf).Distinct())
            {
                permitted[written++] = index;
            }
            *permittedCount = written;
            return 0;
        }
        catch (Exception exception)
        {
            return Callbacks.Cancel(exception);
        }
    }

    private static int Report(void* user, heddle_choice* choice)
    {
        try
        {
            Callbacks.State<SelectorOptions>(user).Report!(Choice.Read(choice));
            return 0;
        }
        catch (Exception exception)
        {
            return Callbacks.Cancel(exception);
        }
    }
}
