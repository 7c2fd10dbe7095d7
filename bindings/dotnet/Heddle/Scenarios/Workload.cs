namespace Heddle;

/// <summary>One frame of a workload.</summary>
/// <param name="Queue">Where its work goes. The frame ends when the callback has returned and this queue is idle.</param>
/// <param name="Number">It counts up from 0, and is <see cref="TrialNumber"/> for a trial.</param>
public readonly record struct Frame(DeviceQueue Queue, long Number)
{
    /// <summary>The number of a frame that is run to measure or to warm up.</summary>
    public const long TrialNumber = -1;

    /// <summary>Whether it is such a frame. Publish no result from one.</summary>
    public bool IsTrial => Number == TrialNumber;
}

/// <summary>Work that comes in frames.</summary>
/// <param name="name">With no comma, colon, semicolon or control character.</param>
public sealed class Workload(string name)
{
    /// <summary>What scenarios call it.</summary>
    public string Name { get; } = Required(name, nameof(name));

    /// <summary>It is 0 for background work: one frame follows another, with no deadline.</summary>
    public double PeriodMilliseconds { get; set; }

    /// <summary>From when a frame is due until its work is done. 0 is the period.</summary>
    public double DeadlineMilliseconds { get; set; }

    /// <summary>From the start to its first frame.</summary>
    public double OffsetMilliseconds { get; set; }

    /// <summary>Any text that changes when its work does, such as a module's fingerprint.</summary>
    public string? Source { get; set; }

    /// <summary>Does or queues one frame's work. Planning and <see cref="Scenarios.Start"/> need it.</summary>
    public Action<Frame>? Run { get; set; }
}

/// <summary>A partition of a scenario whose mapping is given.</summary>
/// <param name="Units">Its SMs or threads. One share may have 0, for all that is left.</param>
/// <param name="Workloads">The names of those that run in it.</param>
public sealed record Share(int Units, params string[] Workloads);
