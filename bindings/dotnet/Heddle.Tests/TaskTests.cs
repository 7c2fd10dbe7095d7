namespace Heddle.Tests;

/// <summary>Each private method is the whole of a child's life.</summary>
internal static class TaskTests
{
    [Test]
    public static void ATaskHasTheOptionsOfItsCall() => new Child(ChangeOptionsWhileThePoolIsBusy).Run();

    [Test]
    public static void ACompileThatHasBegunCanBeCancelled()
    {
        using var scratch = new Scratch();
        string unwritable = Path.Combine(scratch.Write("file", ""), "cache");
        new Child(CancelAtTheNoticeOfTheCache) { Variables = { ["HEDDLE_CACHE_DIR"] = unwritable } }.Run();
    }

    private static void ChangeOptionsWhileThePoolIsBusy()
    {
        ThreadPool.GetMinThreads(out int threads, out int ports);
        True(ThreadPool.SetMaxThreads(threads, ports));
        var changed = new ManualResetEventSlim();
        Generate(threads, _ => Task.Run(changed.Wait));

        var kMeans = new KMeansOptions { K = 2 };
        Task<KMeansResult> zones = Compute.KMeansAsync(new[] { 1, 2, 3 }, kMeans, Device.Cpu());
        kMeans.K = 3;
        var compile = new CompileOptions { Defines = { "NAME=first" } };
        Task<KernelModule> module = Device.Cpu().CompileAsync("__global__ void NAME() {}", compile);
        compile.Defines[0] = "NAME=second";
        Candidate[] candidates = [new("first")];
        var choose = new ChooseOptions();
        Task<Choice> choice = Tuner.ChooseAsync(new("point"), candidates, choose);
        candidates[0] = new("second");
        choose.Outputs.Add(new string[1]);
        changed.Set();

        Equal(2, zones.Result.Centres.Length);
        Equal("first", module.Result.Kernels().Single().Name);
        Equal("first", choice.Result.Candidate.Implementation);
    }

    private static void CancelAtTheNoticeOfTheCache()
    {
        var source = new CancellationTokenSource();
        var ended = new ManualResetEventSlim();
        Library.Notice += _ =>
        {
            source.Cancel();
            ended.Wait(20_000);
        };
        Cancelled(Device.Cpu().CompileAsync("__global__ void f() {}", null, source.Token));
        ended.Set();
    }
}
