namespace Heddle.Tests;

internal static class TuningTests
{
    private const string Scale = """
        __constant__ float offset;
        __global__ void scale(float* y, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) y[i] = y[i] * FACTOR + offset;
        }
        """;

    private static readonly ChoicePoint Point = new("sort", ChoicePoint.SizeClassOf(1000), "int32", "int32", "v1");
    private static readonly Candidate[] Candidates = [new("heap", "", 30), new("quick", "pivot=ä", 20), new("radix", "", 10)];

    [Test]
    public static void ATunableKernelIsRecordedAndReplayed(Device device)
    {
        using var scratch = new Scratch();
        Choice Run(Selector selector)
        {
            using TunableKernel kernel = TunableKernel.FromFile(device, scratch.Write("scale.cu", Scale), Options(selector));
            selector.Dispose();
            kernel.SetVariable("offset", new[] { 1f });
            float[] y = Generate(100, _ => 2f);
            Choice choice = kernel.Choose(Grid.Cover(100), y, 100);
            Equal(2, y[99]);
            kernel.Launch(Grid.Cover(100), y, 100);
            Equal(6, y[99]);
            Equal("scale(float* y, int n)", kernel.Sample().Signature);
            Equal("", kernel.SampleModule().Log);
            return choice;
        }
        Choice timed = Run(Selector.Recording(scratch["plan.json"]));
        Equal((ChoiceOrigin.Timed, 2, 7), (timed.Origin, timed.Trials.Count, timed.Point.SizeClass));
        Sequence(["32", "2.5"], timed.Trials[0].Values);
        True(timed.Milliseconds > 0 && timed.Trials.All(trial => trial is { Dropped: null, Samples: > 0 }));
        Choice replayed = Run(Selector.Replaying(scratch["plan.json"]));
        Equal((ChoiceOrigin.Replayed, timed.Candidate), (replayed.Origin, replayed.Candidate));
    }

    [Test]
    public static void ValuesToTryAreSpeltAsInCpp()
    {
        Sequence(
            ["2.0", "0.5f", "1E+30f", "-3", "true", "5"],
            new TunableParameter("A", 2.0, 0.5f, 1e30f, -3, true, DayOfWeek.Friday).Values);
        Sequence(["1", "2"], new TunableParameter("A", Enumerable.Range(1, 2)).Values);
        Sequence(["1.0f"], new TunableParameter("A", new[] { 1f }).Values);
        Sequence(["8x8", "64"], new TunableParameter("block", new List<string> { "8x8", "64" }).Values);
    }

    [Test]
    public static void SelectMayPermitTheProgramsOwnObjects()
    {
        using var selector = new Selector(new() { Select = (_, _) => [Candidates[1], new("quick", "pivot=ä")] });
        Equal(1, Tuner.Choose(Point, Candidates, new ChooseOptions { Selector = selector }).Index);
    }

    [Test]
    public static void TuningCanBeCancelled(Device device)
    {
        using var source = new CancellationTokenSource();
        using TunableKernel kernel = TunableKernel.FromSource(device, Scale, Options(Selector.Fastest()));
        Cancelled(kernel.ChooseAsync(Grid.Cover(9), [new float[9], 9], new Reporter(_ => source.Cancel()), source.Token));
    }

    [Test]
    public static void ASelectorInCSharpSteersTheBuiltIns(Device device)
    {
        Candidate? wanted = null;
        Choice? reported = null;
        Heap.OnFreshThread(() => Selector.Use(new Selector(new SelectorOptions
        {
            Select = (point, offered) => [wanted = offered[offered.Count - 1]],
            Report = choice => reported = choice,
        })));
        try
        {
            Heap.Compact();
            Compute.Dot(Noise(5000), Noise(5000), out Placement placement, device);
            Equal(("dot", wanted), (reported!.Point.Name, reported.Candidate));
            Mentions(placement.Candidate, wanted!.Implementation);
        }
        finally
        {
            Selector.Use(null);
        }
    }

    [Test]
    public static void WhatACallbackThrowsReachesTheCaller()
    {
        var own = new FormatException("mine");
        static void Choose(SelectorOptions options, Action<int> run) =>
            Tuner.Choose(Point, Candidates, new ChooseOptions { Selector = new Selector(options), Run = run });
        Rethrows(own, () => Choose(new() { Select = (_, _) => throw own }, _ => { }));
        Rethrows(own, () => Choose(new() { Select = (_, all) => all.Where(_ => throw own) }, _ => { }));
        Rethrows(own, () => Choose(new() { Report = _ => throw own }, _ => { }));
        Rethrows(own, () => Choose(new() { Policy = Policy.Fastest, Progress = new Reporter(_ => throw own) }, _ => { }));
        Rethrows(own, () => Choose(new() { Policy = Policy.Fastest }, _ => throw own));
        Refused(() => Choose(new() { Select = (_, _) => [new("bogo")] }, _ => { }), "bogo");
    }

    [Test]
    public static void AChoiceThatThrewIsNotKept()
    {
        using var scratch = new Scratch();
        var own = new FormatException("mine");
        var options = new ChooseOptions
        {
            Selector = Selector.Recording(scratch["plan.json"]),
            Run = index => _ = index == Candidates.Length - 1 ? throw own : 0,
        };
        Rethrows(own, () => Tuner.Choose(Point, Candidates, options));
        options.Run = _ => { };
        True(Tuner.Choose(Point, Candidates, options).Trials.All(trial => trial.Dropped is null));
    }

    [Test]
    public static async Task OwnCandidatesThatFailOrDisagreeAreDropped()
    {
        int[] output = [7];
        var options = new ChooseOptions
        {
            Selector = Selector.Fastest(),
            Outputs = { output },
            Run = index => output[0] = index == 1 ? throw new HeddleException(Status.Unsupported, "Zu groß.") : index,
        };
        Choice choice = await Tuner.ChooseAsync(Point, Candidates, options);
        Equal((0L, 3L, 10, 7), (choice.Index, choice.CandidateCount, choice.Point.SizeClass, output[0]));
        Mentions(choice.Trials[1].Dropped!, "Zu groß.");
        True(choice.Trials[2] is { Dropped: not null, Milliseconds: null });
    }

    [Test]
    public static void PlansAreReadComparedAndMerged()
    {
        using var scratch = new Scratch();
        (string first, string second, string merged) = (scratch["1.json"], scratch["2.json"], scratch["3.json"]);
        static long Choose(SelectorOptions options) =>
            Tuner.Choose(Point, Candidates, new ChooseOptions { Selector = new(options), Run = _ => { } }).Index;
        Equal(2, Choose(new() { Plan = first, PlanMode = PlanMode.Record, Policy = Policy.LeastWorkspace }));
        Equal(1, Choose(new() { Plan = second, WorkspaceLimit = 20, Select = (_, all) => all.Take(1) }));
        Mentions(Plan.Read(first), "radix");
        Mentions(Plan.Diff(first, second), "radix", "quick");
        Fails(Status.Plan, () => Plan.Merge([first, second], merged));
        Plan.Merge([first, second], merged, MergeRule.KeepLast);
        Equal(1, Choose(new() { Plan = merged, PlanMode = PlanMode.Replay }));
        Fails(Status.Plan, () => Selector.Replaying(scratch.Write("bad.json", "{")), "bad.json");
    }

    private static TunableOptions Options(Selector selector) => new()
    {
        Kernel = "scale",
        Parameters = { new("block", new[] { 32, 64, 128 }), new("FACTOR", 2.5) },
        Constraints = { "block < 128" },
        Selector = selector,
    };
}
