namespace Heddle;

/// <summary>How long frames took. Times are NaN with no frame, and the two percentiles are up to 1% high.</summary>
/// <param name="Frames">How many ran.</param>
/// <param name="Missed">How many ended after their deadline.</param>
/// <param name="MedianMilliseconds">The median.</param>
/// <param name="P99Milliseconds">The 99th percentile.</param>
/// <param name="WorstMilliseconds">The longest.</param>
public readonly record struct Latency(
    long Frames, long Missed, double MedianMilliseconds, double P99Milliseconds, double WorstMilliseconds)
{
    internal static Latency Read(in heddle_latency latency) =>
        new((long)latency.frames, (long)latency.missed, latency.median_ms, latency.p99_ms, latency.worst_ms);
}

/// <summary>One of the planner's measurements of a workload.</summary>
/// <param name="Units">The SMs or threads that it had.</param>
/// <param name="Alone">Its latency with nothing else running.</param>
public readonly record struct CurvePoint(int Units, Latency Alone);

/// <summary>Where a scenario puts a workload.</summary>
/// <param name="Partition">The number of its partition.</param>
/// <param name="Units">That partition's SMs or threads.</param>
/// <param name="Cores">Its CUDA cores.</param>
/// <param name="Origin">How the mapping was found. One that was given is untimed.</param>
/// <param name="Confirmed">What the planner measured with all of the scenario running.</param>
public readonly record struct Assignment(int Partition, int Units, int Cores, ChoiceOrigin Origin, Latency Confirmed);
