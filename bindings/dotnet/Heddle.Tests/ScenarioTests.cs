namespace Heddle.Tests;

internal static class ScenarioTests
{
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(60);

    [Test]
    public static void FramesRunOnTheCallersThread(Device device)
    {
        using Kernel set = device.Kernel("set");
        using var scenarios = new Scenarios(device);
        int[] seen = [0];
        var numbers = new List<long>();
        scenarios.AddWorkload(new Workload("front")
        {
            PeriodMilliseconds = 10_000,
            Run = frame =>
            {
                numbers.Add(frame.Number);
                set.Enqueue(One.On(frame.Queue), seen, frame.IsTrial ? 0 : 10 + frame.Number);
            },
        }).Dispose();
        DeviceQueue rear = scenarios.AddWorkload(new Workload("rear") { PeriodMilliseconds = 10_000 });
        scenarios.AddMapped("forward", new Share(0, "front"));
        scenarios.AddMapped("both", new Share(0, "front", "rear"));
        scenarios.Prepare();
        True(scenarios.RunFrame("front") && scenarios.RunFrame("front") && !scenarios.RunFrame("rear", _ => { }));
        Equal(11, seen[0]);
        Sequence([Frame.TrialNumber, 0, 1], numbers.Distinct());
        scenarios.SwitchTo("both");
        True(scenarios.RunFrame("rear", frame => Equal(rear, frame.Queue)));
        Equal(2, scenarios.Latency("front").Frames);
        Assignment assignment = scenarios.Assignment("both", "rear");
        Equal((0, device.Units, ChoiceOrigin.Untimed), (assignment.Partition, assignment.Units, assignment.Origin));

        var own = new FormatException();
        Rethrows(own, () => scenarios.RunFrame("rear", _ => throw own));
    }

    [Test]
    public static async Task ThePlannerMapsAndThreadsRun(Device device)
    {
        using var scenarios = new Scenarios(device, trialFrames: 5);
        using var ran = new SemaphoreSlim(0);
        scenarios.AddWorkload(new Workload("front")
        {
            PeriodMilliseconds = 20,
            DeadlineMilliseconds = 60_000,
            Run = frame => _ = frame.IsTrial ? 0 : ran.Release(),
        });
        scenarios.Add("road", "front");
        int reports = 0;
        await scenarios.PrepareAsync(new Reporter(_ => reports++));
        True(reports > 0 && scenarios.Curve("front")[0] is { Units: > 0, Alone.Frames: > 0 });
        Equal(ChoiceOrigin.Timed, scenarios.Assignment("road", "front").Origin);
        Heap.Compact();
        scenarios.Start();
        True(await ran.WaitAsync(Patience) && await ran.WaitAsync(Patience));
        await scenarios.SwitchToAsync("road");
        await scenarios.StopAsync();
        True(scenarios.Latency("front").Frames >= 2);
    }

    [Test]
    public static void WhatAFrameThrowsOnItsOwnThreadReachesStop()
    {
        var own = new FormatException("The lens fell off.");
        using var ran = new ManualResetEventSlim();
        using Scenarios scenarios = Started(_ =>
        {
            ran.Set();
            throw own;
        });
        True(ran.Wait(Patience));
        Rethrows(own, scenarios.Stop);
    }

    [Test]
    public static void PlanningFailsOrIsCancelled()
    {
        static Scenarios Unprepared(Action<Frame> run)
        {
            var scenarios = new Scenarios(Device.Cpu(), trialFrames: 5);
            scenarios.AddWorkload(new Workload("front") { PeriodMilliseconds = 20, DeadlineMilliseconds = 60_000, Run = run });
            scenarios.Add("road", "front");
            return scenarios;
        }
        var own = new FormatException();
        Rethrows(own, () => Unprepared(_ => throw own).Prepare());
        using var source = new CancellationTokenSource();
        Cancelled(Unprepared(_ => source.Cancel()).PrepareAsync(null, source.Token));
    }

    [Test]
    public static void DroppedScenariosRunOn() => new Child(DropStartedScenarios).Run();

    [Test]
    public static void ScenariosFreeTheirCallbacks()
    {
        static WeakReference Captured(Action<Action<Frame>> use) => Heap.Drop(() =>
        {
            var captured = new object();
            use(_ => GC.KeepAlive(captured));
            return captured;
        });
        True(Heap.IsCollected(Captured(
            run => new Scenarios(Device.Cpu()).AddWorkload(new Workload("front") { Run = run }))));
        True(Heap.IsCollected(Captured(run => Started(run).Dispose())));
    }

    [Test]
    public static void ANoticeHandlerMayDisposeOfTheScenarios() => new Child(DisposeAtTheNoticeOfAFailure).Run();

    [Test]
    public static void AnExitWaitsForScenariosThatAreBeingDisposedOf()
    {
        new Child(ExitAsAFrameDisposes).Run();
        new Child(ExitAsAnotherThreadDisposes).Run();
    }

    [Test]
    public static void StopThrowsForTheWorkloadThatFailed()
    {
        // Exceptions of one type have one message.
        FormatException[] failures = Generate(8, _ => new FormatException());
        string[] earlier = Generate(7, index => $"earlier{index}");
        using var ran = new ManualResetEventSlim();
        using var scenarios = new Scenarios(Device.Cpu());
        Array.ForEach(earlier, name => scenarios.AddWorkload(new Workload(name)));
        scenarios.AddWorkload(new Workload("front") { Run = frame => _ = frame.IsTrial ? 0 : Fail(ran, failures[7]) });
        scenarios.AddMapped("road", new Share(0, [.. earlier, "front"]));
        scenarios.Prepare();
        for (int index = 0; index < earlier.Length; index++)
        {
            Rethrows(failures[index], () => scenarios.RunFrame(earlier[index], _ => throw failures[index]));
        }
        scenarios.Start();
        True(ran.Wait(Patience));
        Rethrows(failures[7], scenarios.Stop);

        static int Fail(ManualResetEventSlim ran, Exception failure)
        {
            ran.Set();
            throw failure;
        }
    }

    [Test]
    public static void AFrameMayDisposeOfItsScenarios()
    {
        var known = new TaskCompletionSource<Scenarios>();
        using var disposed = new SemaphoreSlim(0);
        Scenarios scenarios = Started(frame =>
        {
            if (frame.Number == 0)
            {
                known.Task.Result.Dispose();
                disposed.Release();
            }
        });
        known.SetResult(scenarios);
        True(disposed.Wait(Patience));
        Throws<ObjectDisposedException>(scenarios.Stop);
    }

    /// <summary>Running on the CPU. The callback is spared the trial frames.</summary>
    internal static Scenarios Started(Action<Frame> run)
    {
        var scenarios = new Scenarios(Device.Cpu());
        scenarios.AddWorkload(new Workload("front")
        {
            PeriodMilliseconds = 5,
            Run = frame =>
            {
                if (!frame.IsTrial)
                {
                    run(frame);
                }
            },
        });
        scenarios.AddMapped("road", new Share(0, "front"));
        scenarios.Prepare();
        scenarios.Start();
        return scenarios;
    }

    private static void DropStartedScenarios()
    {
        var ran = new ManualResetEventSlim();
        Heap.Drop(() => Started(_ => ran.Set()));
        Heap.Compact();
        ran.Reset();
        True(ran.Wait(Patience), "a frame after the collection");
    }

    private static void DisposeAtTheNoticeOfAFailure()
    {
        var known = new TaskCompletionSource<Scenarios>();
        var disposed = new ManualResetEventSlim();
        Library.Notice += _ =>
        {
            known.Task.Result.Dispose();
            disposed.Set();
        };
        known.SetResult(Started(_ => throw new FormatException()));
        True(disposed.Wait(Patience));
    }

    private static void ExitAsAFrameDisposes() => ExitInTheFrameThat(scenarios => scenarios.Dispose());

    private static void ExitAsAnotherThreadDisposes() =>
        ExitInTheFrameThat(scenarios => new Thread(scenarios.Dispose) { IsBackground = true }.Start());

    private static void ExitInTheFrameThat(Action<Scenarios> dispose)
    {
        var known = new TaskCompletionSource<Scenarios>();
        var disposing = new ManualResetEventSlim();
        var ended = new ManualResetEventSlim();
        known.SetResult(Started(frame =>
        {
            if (frame.Number == 0)
            {
                dispose(known.Task.Result);
                Thread.Sleep(50);
                disposing.Set();
                Thread.Sleep(200);
                ended.Set();
            }
        }));
        AppDomain.CurrentDomain.ProcessExit += (_, _) => Console.Write(ended.IsSet ? "" : "The frame still runs.");
        True(disposing.Wait(Patience));
    }
}
