using System.Collections.Concurrent;
using System.Runtime.InteropServices;

namespace Heddle;

/// <summary>Maps workloads to a device's partitions. Add workloads and scenarios, prepare, then run and switch.</summary>
/// <remarks>What a frame throws reaches the call that ran it, or <see cref="SwitchTo"/> and <see cref="Stop"/>.</remarks>
public sealed unsafe class Scenarios : IDisposable
{
    private readonly ConcurrentDictionary<string, FrameFailure> failures = new();
    private readonly ConcurrentDictionary<string, DeviceQueue> queues = new();
    private readonly ScenariosHandle handle;
    private readonly Device device;

    /// <summary>With no workload yet.</summary>
    /// <param name="device">What is dealt out.</param>
    /// <param name="selector">Whose plan holds the mappings. Null is the process's, as it is now.</param>
    /// <param name="finest">As in <see cref="Device.Groups"/>.</param>
    /// <param name="trialFrames">For each of the planner's measurements. 0 is 200, or what comes in a few seconds.</param>
    public Scenarios(Device device, Selector? selector = null, bool finest = false, int trialFrames = 0)
    {
        this.device = Required(device, nameof(device));
        using var scope = new CallScope();
        var options = Sized<heddle_scenarios_options>();
        options.selector = scope.Use(selector?.Handle);
        options.finest = Flag(finest);
        options.trial_frames = Unsigned(trialFrames, nameof(trialFrames));
        options.progress = Operation.Callback;
        heddle_scenarios* scenarios;
        Check(C->heddle_scenarios_create(scope.Use(device.Handle), &options, &scenarios));
        handle = new ScenariosHandle(scenarios);
    }

    /// <summary>Gives the queue that moves with the workload from partition to partition. Make its buffers on that.</summary>
    public DeviceQueue AddWorkload(Workload workload)
    {
        using var scope = new CallScope();
        heddle_scenarios* scenarios = scope.Use(handle);
        var native = Sized<heddle_workload>();
        native.name = scope.Text(Required(workload, nameof(workload)).Name);
        native.period_ms = workload.PeriodMilliseconds;
        native.deadline_ms = workload.DeadlineMilliseconds;
        native.offset_ms = workload.OffsetMilliseconds;
        native.source = scope.Text(workload.Source);
        FrameRunner? runner = workload.Run is { } run ? new(workload.Name, run, failures) : null;
        if (runner is not null)
        {
            native.run = FrameRunner.Callback;
            native.release_user = Callbacks.ReleaseUser;
            native.user = Callbacks.Retain(runner);
        }
        heddle_queue* created;
        Check(C->heddle_scenarios_add_workload(scenarios, &native, &created));
        DeviceQueue queue = queues[workload.Name] = new DeviceQueue(new QueueHandle(created), device);
        if (runner is not null)
        {
            runner.Queue = queue;
        }
        return queue;
    }

    /// <summary>A scenario of these workloads, whose mapping the planner finds.</summary>
    public void Add(string name, params string[] workloads) =>
        AddScenario(name, Required(workloads, nameof(workloads)), [], []);

    /// <summary>A scenario whose mapping is given.</summary>
    public void AddMapped(string name, params Share[] shares) => AddScenario(
        name,
        [.. Required(shares, nameof(shares)).SelectMany(share => share.Workloads)],
        [.. shares.Select(share => Unsigned(share.Units, nameof(share.Units)))],
        [.. shares.SelectMany((share, index) => share.Workloads.Select(_ => (uint)index))]);

    /// <summary>Plans or replays the mappings, makes all partitions, and switches to the first scenario.</summary>
    public void Prepare(IProgress<ProgressReport>? progress = null, CancellationToken cancellationToken = default)
    {
        using var operation = new Operation(progress, cancellationToken);
        using var scope = new CallScope();
        CheckFrames(C->heddle_scenarios_prepare(scope.Use(handle)));
    }

    /// <summary>As <see cref="Prepare"/>, on the thread pool.</summary>
    public Task PrepareAsync(IProgress<ProgressReport>? progress = null, CancellationToken cancellationToken = default) =>
        Task.Run(() => Prepare(progress, cancellationToken), cancellationToken);

    /// <summary>Returns when the last frame of the old mapping has ended.</summary>
    public void SwitchTo(string scenario)
    {
        using var scope = new CallScope();
        CheckFrames(C->heddle_scenarios_switch(scope.Use(handle), scope.Text(Required(scenario, nameof(scenario)))));
    }

    /// <summary>As <see cref="SwitchTo"/>, on the thread pool. The token cancels a switch that has not begun.</summary>
    public Task SwitchToAsync(string scenario, CancellationToken cancellationToken = default) =>
        Task.Run(() => SwitchTo(scenario), cancellationToken);

    /// <summary>Runs the workload's next frame on this thread, with its own callback unless one is given.</summary>
    /// <returns>False if the present scenario does not have the workload.</returns>
    public bool RunFrame(string workload, Action<Frame>? run = null)
    {
        using var scope = new CallScope();
        heddle_scenarios* scenarios = scope.Use(handle);
        byte* name = scope.Text(Required(workload, nameof(workload)));
        queues.TryGetValue(workload, out DeviceQueue? queue);
        void* user = run is null ? null : Callbacks.Retain(new FrameRunner(workload, run, failures) { Queue = queue });
        int hasRun;
        Status status =
            C->heddle_scenarios_run_frame(scenarios, name, run is null ? IntPtr.Zero : FrameRunner.Callback, user, &hasRun);
        if (user != null)
        {
            GCHandle.FromIntPtr((IntPtr)user).Free();
        }
        CheckFrames(status);
        return hasRun != 0;
    }

    /// <summary>Clears the statistics, and runs each workload's frames on a thread of its own as they come due.</summary>
    /// <remarks>From then on the collector leaves it alone, and only <see cref="Dispose"/> releases it.</remarks>
    public void Start()
    {
        using var scope = new CallScope();
        heddle_scenarios* scenarios = scope.Use(handle);
        handle.KeepUntilDisposed();
        CheckFrames(C->heddle_scenarios_start(scenarios));
    }

    /// <summary>Runs the frames that are due, ends those threads, and throws what a frame did.</summary>
    public void Stop()
    {
        using var scope = new CallScope();
        CheckFrames(C->heddle_scenarios_stop(scope.Use(handle)));
    }

    /// <summary>As <see cref="Stop"/>, on the thread pool.</summary>
    public Task StopAsync() => Task.Run(Stop);

    /// <summary>Of the workload's frames so far, without the trials.</summary>
    public Latency Latency(string workload) => Read(workload, info => Heddle.Latency.Read(info.latency));

    /// <summary>What the planner measured, by ascending units. It is empty if the planner did not have to.</summary>
    public IReadOnlyList<CurvePoint> Curve(string workload) => Read(workload, info => ReadList(
        info.curve_count,
        index => new CurvePoint((int)info.curve[index].units, Heddle.Latency.Read(info.curve[index].alone))));

    /// <summary>Where a scenario puts a workload.</summary>
    public Assignment Assignment(string scenario, string workload)
    {
        using var scope = new CallScope();
        var info = Sized<heddle_assignment_info>();
        Check(C->heddle_scenarios_get_assignment(
            scope.Use(handle), scope.Text(Required(scenario, nameof(scenario))),
            scope.Text(Required(workload, nameof(workload))), &info));
        return new((int)info.partition, (int)info.units, (int)info.cores, info.origin, Heddle.Latency.Read(info.confirmed));
    }

    /// <summary>Ends its threads, after the frames that they are running.</summary>
    public void Dispose() => handle.Dispose();

    private void AddScenario(string name, string[] workloads, uint[] units, uint[] partitions)
    {
        using var scope = new CallScope();
        var native = Sized<heddle_scenario>();
        native.name = scope.Text(Required(name, nameof(name)));
        native.workloads = scope.Texts(workloads, out native.workload_count);
        native.units = scope.Pin(units);
        native.partition_count = (ulong)units.Length;
        native.partitions = scope.Pin(partitions);
        Check(C->heddle_scenarios_add(scope.Use(handle), &native));
    }

    private T Read<T>(string workload, Func<heddle_workload_info, T> read)
    {
        using var scope = new CallScope();
        var info = Sized<heddle_workload_info>();
        Check(C->heddle_scenarios_get_workload(scope.Use(handle), scope.Text(Required(workload, nameof(workload))), &info));
        return read(info);
    }

    /// <summary>A frame on another thread left its exception in <see cref="failures"/>, and the message quotes it.</summary>
    private void CheckFrames(Status status)
    {
        if (status == Status.Cancelled)
        {
            string message = Utf8.Decode(C->heddle_last_error());
            bool Quotes(string text) => message.IndexOf(text, StringComparison.Ordinal) >= 0;
            FrameFailure? quoted = failures.FirstOrDefault(one => Quotes($" {one.Key} ") && Quotes(one.Value.Reason)).Value;
            (Callbacks.TakeException() ?? quoted?.Exception)?.Throw();
        }
        Check(status);
    }
}
