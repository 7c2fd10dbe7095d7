namespace Heddle.Tests;

internal static class DeviceTests
{
    [Test]
    public static void TheLibraryDescribesItself()
    {
        True(typeof(Library).Assembly.GetName().Version!.ToString().StartsWith(Library.Version, StringComparison.Ordinal));
        Mentions(Library.Diagnose(), "\"driver\"", "\"cache\"");
        Mentions(Library.NvrtcWheels(12040), "nvidia-cuda-nvrtc-cu12");
        Equal(("float32", 4), (ElementType.Float32.Name(), ElementType.Float32.Size()));
        Equal(128, Device.CoresPerUnit("sm_90"));
        Refused(() => Device.Open("abacus"), "abacus");
        Refused(() => Device.Gpu(-1), "gpu:-1");
    }

    [Test]
    public static void ADeviceDescribesItself(Device device)
    {
        Equal(device.IsGpu ? "gpu:0" : "cpu", device.Id);
        True(device is { Name.Length: > 0, Architecture.Length: > 0, Reason.Length: > 0, Units: > 0, MemoryBytes: > 0 });
        Equal((1024, new Extent(1024, 1024, 64)), (device.MaxBlockThreads, device.MaxBlock));
        Equal(device.Units, device.Queue.Units);
        device.Trim();
        using var monitor = new DeviceMonitor(device);
        DeviceLoad load = monitor.Sample();
        True(load.Source.Length > 0 && load.MemoryBytes > 0, $"a source and a memory in {load}");
    }

    [Test]
    public static void BuffersAreCopiedFilledAndViewed(Device device)
    {
        using DeviceBuffer<short> buffer = device.Upload(new short[,] { { 1, 2 }, { 3, 4 } });
        Equal((4L, ElementType.Int16, 2L), (buffer.Count, buffer.ElementType, buffer.ElementSize));
        using DeviceBuffer<short> middle = buffer.View(1, 2);
        Equal(buffer.Address + 2, middle.Address);
        middle.Fill(9);
        buffer.View(3, 1).Fill(7.0);
        Sequence<short>([1, 9, 9, 7], buffer.ToArray());
        Refused(() => buffer.Fill(1.5), "1.5");
        Refused(() => buffer.Upload(new int[4]), "int16", "int32");
        Refused(() => buffer.Download(new short[3]), "3");
        Refused(() => buffer.Upload(new string[4]), "String");
        Refused(() => buffer.View(3, 2));
        Refused(() => device.Allocate<int>(-1), "count", "-1");
        Refused(() => device.Allocate<(byte, int)>(1), "ValueTuple");
        Fails(Status.OutOfMemory, () => device.Allocate<byte>(1L << 50));
        Sequence([], device.Upload(Array.Empty<int>()).ToArray());

        using DeviceBuffer<Float4> vectors = device.Allocate<Float4>(2);
        vectors.Fill(new Float4(1, 2, 3, 4));
        Sequence([new(1, 2, 3, 4), new(1, 2, 3, 4)], vectors.ToArray());
    }

    [Test]
    public static void ValuesThatMarshallingWouldConvertFillBuffers(Device device)
    {
        void RoundTrip<T>(T value) where T : unmanaged
        {
            using DeviceBuffer<T> buffer = device.Allocate<T>(2);
            buffer.Fill(value);
            Sequence([value, value], buffer.ToArray());
        }
        RoundTrip(true);
        RoundTrip('数');
        RoundTrip(DayOfWeek.Friday);
    }

    [Test]
    public static void ElementTypesHaveTheirNativeNames()
    {
        static string NameOf<T>() where T : unmanaged => Device.Cpu().Allocate<T>(1).ElementType.Name();
        Equal(
            "int8 uint8 int16 uint16 int32 uint32 int64 uint64 float16 bfloat16 float32 float64 bool int32",
            string.Join(
                " ", NameOf<sbyte>(), NameOf<byte>(), NameOf<short>(), NameOf<ushort>(), NameOf<int>(), NameOf<uint>(),
                NameOf<long>(), NameOf<ulong>(), NameOf<Float16>(), NameOf<BFloat16>(), NameOf<float>(),
                NameOf<double>(), NameOf<bool>(), NameOf<DayOfWeek>()));
#if NET
        Equal("float16", NameOf<Half>());
#endif
    }

    [Test]
    public static async Task EventsOrderQueues(Device device)
    {
        using DeviceQueue other = device.CreateQueue();
        using DeviceBuffer<float> x = device.Allocate<float>(2), y = other.Upload(new float[] { 1, 2 });
        using QueueEvent start = device.Queue.Record();
        x.Fill(5);
        using QueueEvent filled = x.Queue.Record();
        other.After(filled);
        device.Kernel("saxpy").Launch(Grid.Cover(2).On(other), 2, x, y, 2);
        using QueueEvent end = other.Record();
        await end.WaitAsync();
        await other.WaitAsync();
        True(end.IsDone && end.MillisecondsSince(start) >= 0);
        Sequence([11f, 12], y.ToArray());
    }

    [Test]
    public static void PartitionsRunKernels(Device device)
    {
        UnitGroups groups = device.Groups();
        Equal(device.Units, (groups.Count * groups.UnitsEach) + groups.Rest);
        IReadOnlyList<Partition> parts = device.Split(groups.Count > 1 ? [1, 0] : [0]);
        Equal(device.Units, parts.Sum(part => part.Units));
        Equal(device.IsGpu ? 0 : device.Units, parts.SelectMany(part => part.Cpus).Distinct().Count());
        Equal(parts[0].Units * Device.CoresPerUnit(device.Architecture), parts[0].Cores);
        using DeviceQueue queue = parts[0].CreateQueue();
        parts[0].Dispose();
        Equal(3, Compute.Dot(new float[] { 1 }, new float[] { 3 }, out Placement placement, queue));
        Equal(parts[0].Units, placement.Units);
        Equal(device.Units, device.SplitByShare([1.0]).Single().Units);
        Refused(() => device.Split([device.Units, device.Units]));
    }

    [Test]
    public static void StreamsAreShared()
    {
        Throws<HeddleException>(() => Device.Cpu().Queue.GetCudaHandles());
        Child.WithGpu(ShareAStream).Run();
    }

    [Test]
    public static void TheTraceRecordsWork(Device device)
    {
        using var scratch = new Scratch();
        using Kernel set = device.Kernel("set");
        using var tracer = Tracer.Start();
        using DeviceBuffer<int> buffer = device.Upload(new int[3]);
        set.Launch(new Grid((2, 3), 32), buffer, 1);
        tracer.Stop();
        TraceRecord launch = tracer.Records().Single(record => record.Kind == TraceKind.Launch);
        Equal(("set", device.Id, new Extent(2, 3), new Extent(32)), (launch.Name, launch.Device, launch.Grid, launch.Block));
        Equal(device.IsGpu, launch.Occupancy.HasValue);
        Equal(12, tracer.Records().First(record => record.Kind == TraceKind.Copy).Bytes);
        Equal(0, tracer.Dropped());
        tracer.Write(scratch["trace.json"]);
        Mentions(File.ReadAllText(scratch["trace.json"]), "traceEvents", "\"set\"");
    }

    private static void ShareAStream()
    {
        using Device gpu = Device.Gpu();
        using DeviceQueue owner = gpu.CreateQueue();
        CudaHandles handles = owner.GetCudaHandles();
        True(handles.Stream != IntPtr.Zero && handles.Context != IntPtr.Zero && handles.GreenContext == IntPtr.Zero);
        using DeviceQueue wrapped = gpu.WrapStream(handles.Stream);
        Equal(handles.Stream, wrapped.GetCudaHandles().Stream);
        using DeviceBuffer<int> buffer = wrapped.Upload(new[] { 4 });
        Sequence([4], buffer.ToArray());
        using DeviceBuffer<int> borrowed = wrapped.WrapMemory<int>(buffer.Address, 1);
        borrowed.Fill(5);
        Sequence([5], buffer.ToArray());
    }
}
