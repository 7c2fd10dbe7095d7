namespace Heddle;

/// <summary>How a device is dealt out. A partition is a whole number of groups, and one may have the rest too.</summary>
/// <param name="Count">The number of groups.</param>
/// <param name="UnitsEach">The SMs or threads in each.</param>
/// <param name="Rest">The units that fill no group.</param>
public readonly record struct UnitGroups(int Count, int UnitsEach, int Rest);

/// <summary>Some of a GPU's SMs, or some of the CPU's threads, from <see cref="Device.Split"/>.</summary>
public sealed unsafe class Partition : IDisposable
{
    private readonly NativeHandle<heddle_partition> handle;
    private readonly Device device;

    internal Partition(heddle_partition* partition, Device device)
    {
        handle = new(partition, C->heddle_partition_release);
        this.device = device;
        using var scope = new CallScope();
        var info = Sized<heddle_partition_info>();
        Check(C->heddle_partition_get_info(scope.Use(handle), &info));
        Units = (int)info.units;
        Cores = (int)info.cores;
        uint* cpus = info.cpus;
        Cpus = ReadList(cpus == null ? 0 : info.units, index => (int)cpus[index]);
    }

    /// <summary>The SMs or threads that were granted.</summary>
    public int Units { get; }

    /// <summary>Its CUDA cores: see <see cref="Device.CoresPerUnit"/>.</summary>
    public int Cores { get; }

    /// <summary>The system's number for each of the CPU's threads. It is empty on a GPU.</summary>
    public IReadOnlyList<int> Cpus { get; }

    /// <summary>A queue whose work runs on these units alone.</summary>
    public DeviceQueue CreateQueue()
    {
        using var scope = new CallScope();
        heddle_queue* queue;
        Check(C->heddle_partition_create_queue(scope.Use(handle), &queue));
        return new DeviceQueue(new QueueHandle(queue), device);
    }

    /// <summary>Releases it. Its queues go on working.</summary>
    public void Dispose() => handle.Dispose();
}

public sealed unsafe partial class Device
{
    /// <summary>The CUDA cores in one SM of an architecture such as "sm_90". It is 0 for a CPU or an unknown GPU.</summary>
    public static int CoresPerUnit(string architecture)
    {
        using var scope = new CallScope();
        return (int)C->heddle_cores_per_unit(scope.Text(Required(architecture, nameof(architecture))));
    }

    /// <summary>The groups that partitions are made of.</summary>
    /// <param name="finest">Makes a GPU's groups as small as they can be. Kernels then cannot use large clusters.</param>
    public UnitGroups Groups(bool finest = false)
    {
        using var scope = new CallScope();
        var info = Sized<heddle_groups_info>();
        Check(C->heddle_device_get_groups(scope.Use(Handle), Flag(finest), &info));
        return new((int)info.count, (int)info.units_each, (int)info.rest);
    }

    /// <summary>Partitions that share no unit. Those of different calls overlap.</summary>
    /// <param name="units">Each is rounded up to whole groups. One may be 0, for all that is left.</param>
    /// <param name="finest">As in <see cref="Groups"/>.</param>
    public IReadOnlyList<Partition> Split(IEnumerable<int> units, bool finest = false)
    {
        uint[] sizes = [.. Required(units, nameof(units)).Select(size => Unsigned(size, nameof(units)))];
        return Deal(sizes, null, sizes.Length, finest);
    }

    /// <summary>As <see cref="Split"/>, by shares of the device.</summary>
    /// <param name="shares">Each is rounded down. If they add up to 1, the largest takes what that leaves.</param>
    /// <param name="finest">As in <see cref="Groups"/>.</param>
    public IReadOnlyList<Partition> SplitByShare(IEnumerable<double> shares, bool finest = false)
    {
        double[] all = [.. Required(shares, nameof(shares))];
        return Deal(null, all, all.Length, finest);
    }

    private Partition[] Deal(uint[]? units, double[]? shares, int count, bool finest)
    {
        using var scope = new CallScope();
        var options = Sized<heddle_split_options>();
        options.units = scope.Pin(units);
        options.shares = scope.Pin(shares);
        options.count = (ulong)count;
        options.finest = Flag(finest);
        var partitions = (heddle_partition**)scope.Allocate<IntPtr>(count);
        Check(C->heddle_device_split(scope.Use(Handle), &options, partitions));
        return ReadList((ulong)count, index => new Partition(partitions[index], this));
    }
}
