namespace Heddle;

/// <summary>What a <see cref="TraceRecord"/> is of.</summary>
public enum TraceKind
{
    /// <summary>A compile.</summary>
    Compile = 1,
    /// <summary>A copy or a fill.</summary>
    Copy = 2,
    /// <summary>A kernel.</summary>
    Launch = 3,
    /// <summary>A built-in on the CPU, where it launches no kernel.</summary>
    BuiltIn = 4,
}

/// <summary>One piece of work. What does not apply to it is empty or 0.</summary>
/// <param name="Kind">What it was.</param>
/// <param name="Name">Such as the kernel's.</param>
/// <param name="Device">"cpu" or "gpu:N".</param>
/// <param name="Track">The name of its queue or its workload.</param>
/// <param name="Candidate">That a selector chose.</param>
/// <param name="StartMicroseconds">From the start of the trace.</param>
/// <param name="DurationMicroseconds">How long it took.</param>
/// <param name="IsEstimated">Its times are a share of those of the work around it, which came too fast to time apart.</param>
/// <param name="Bytes">Of a copy.</param>
/// <param name="Grid">The blocks of a launch.</param>
/// <param name="Block">The threads in each.</param>
/// <param name="Units">The SMs or threads that it had.</param>
/// <param name="Registers">Of a thread.</param>
/// <param name="SharedBytes">Of a block, static and dynamic together.</param>
/// <param name="Occupancy">The share of an SM's warps that the launch can fill. It is null on the CPU.</param>
public sealed record TraceRecord(
    TraceKind Kind, string Name, string Device, string Track, string Candidate, double StartMicroseconds,
    double DurationMicroseconds, bool IsEstimated, long Bytes, Extent Grid, Extent Block, int Units, int Registers,
    long SharedBytes, double? Occupancy);

/// <summary>A record of what every thread compiles, copies and launches. Reading or writing it stops it.</summary>
public sealed unsafe class Tracer : IDisposable
{
    private readonly NativeHandle<heddle_trace> handle;

    private Tracer(heddle_trace* trace) => handle = new(trace, C->heddle_trace_release);

    /// <summary>Records from now on. Several traces may run at once.</summary>
    public static Tracer Start()
    {
        heddle_trace* trace;
        Check(C->heddle_trace_start(&trace));
        return new Tracer(trace);
    }

    /// <summary>Waits for the work that it has recorded.</summary>
    public void Stop()
    {
        using var scope = new CallScope();
        Check(C->heddle_trace_stop(scope.Use(handle)));
    }

    /// <summary>In the order of their starts.</summary>
    public IReadOnlyList<TraceRecord> Records() => ReadList(Info().record_count, RecordAt);

    /// <summary>The number of records past its limit of 2^20.</summary>
    public long Dropped() => (long)Info().dropped;

    /// <summary>Writes it as Chrome trace JSON.</summary>
    public void Write(string path)
    {
        using var scope = new CallScope();
        Check(C->heddle_trace_write(scope.Use(handle), scope.Text(Required(path, nameof(path)))));
    }

    /// <summary>Releases it.</summary>
    public void Dispose() => handle.Dispose();

    private heddle_trace_info Info()
    {
        using var scope = new CallScope();
        var info = Sized<heddle_trace_info>();
        Check(C->heddle_trace_get_info(scope.Use(handle), &info));
        return info;
    }

    private TraceRecord RecordAt(ulong index)
    {
        using var scope = new CallScope();
        var record = Sized<heddle_trace_record>();
        Check(C->heddle_trace_get_record(scope.Use(handle), index, &record));
        return new(
            record.kind, Utf8.Decode(record.name), Utf8.Decode(record.device), Utf8.Decode(record.track),
            Utf8.Decode(record.candidate), record.start_us, record.duration_us, record.is_estimated != 0,
            (long)record.bytes, Extent.Read(record.grid), Extent.Read(record.block), (int)record.units,
            (int)record.registers, (long)record.shared_bytes, Known(record.occupancy));
    }
}
