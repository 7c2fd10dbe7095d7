namespace Heddle;

/// <summary>The load on a whole device, whoever uses it. A figure that the device does not report is null.</summary>
/// <param name="Source">What the figures come from.</param>
/// <param name="Problem">Why the device's usual source cannot be read, or null.</param>
/// <param name="Busy">The share of the time in which any kernel ran, or the CPU's threads did.</param>
/// <param name="SmActivity">The share of the SMs that had work, since the previous sample over 100 ms ago.</param>
/// <param name="MemoryUsedBytes">The memory in use.</param>
/// <param name="MemoryBytes">All of the memory.</param>
/// <param name="ClockMegahertz">The processor's clock.</param>
/// <param name="MemoryClockMegahertz">The memory's clock.</param>
/// <param name="Watts">The power that it draws.</param>
public sealed record DeviceLoad(
    string Source, string? Problem, double? Busy, double? SmActivity, double? MemoryUsedBytes, double? MemoryBytes,
    double? ClockMegahertz, double? MemoryClockMegahertz, double? Watts);

/// <summary>Samples a device's load.</summary>
public sealed unsafe class DeviceMonitor : IDisposable
{
    private readonly NativeHandle<heddle_monitor> handle;

    /// <summary>Watches that device.</summary>
    public DeviceMonitor(Device device)
    {
        using var scope = new CallScope();
        heddle_monitor* monitor;
        Check(C->heddle_monitor_create(scope.Use(Required(device, nameof(device)).Handle), &monitor));
        handle = new(monitor, C->heddle_monitor_release);
    }

    /// <summary>The load now.</summary>
    public DeviceLoad Sample()
    {
        using var scope = new CallScope();
        var load = Sized<heddle_load>();
        Check(C->heddle_monitor_sample(scope.Use(handle), &load));
        string problem = Utf8.Decode(load.problem);
        return new(
            Utf8.Decode(load.source), problem.Length == 0 ? null : problem, Known(load.busy), Known(load.sm_activity),
            Known(load.memory_used_bytes), Known(load.memory_bytes), Known(load.clock_mhz),
            Known(load.memory_clock_mhz), Known(load.watts));
    }

    /// <summary>Releases it.</summary>
    public void Dispose() => handle.Dispose();
}
