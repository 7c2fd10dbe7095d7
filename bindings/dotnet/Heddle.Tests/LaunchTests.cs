namespace Heddle.Tests;

internal static class LaunchTests
{
    private enum Level : short
    {
        Low = -7,
    }

    private record struct Padded(bool Flag, char Letter, double Real, Level Level);

    [Test]
    public static void TheDesignsLinesWork()
    {
        const string source = Source;
        float[] x = [1, 2, 3], y = [10, 20, 30], raster = [1, 2, -9999, 9, 10, 20, 30];

        using var module = Device.Best().Compile(source);
        module.Kernel("saxpy").Launch(Grid.Cover(y.Length), 2f, x, y, y.Length);
        double dot = Compute.Dot(x, y);
        KMeansResult zones = Compute.KMeans(raster, k: 5, noData: -9999);

        Sequence([12f, 24f, 36f], y);
        Equal(168, dot);
        Equal(5, zones.Centres.Length);
        Equal(6, zones.Counts.Sum());
        Equal(-1, zones.Labels[2]);
        Near(0.5, zones.Inertia, 1e-9);
    }

    [Test]
    public static void NumbersAreConvertedOrRefused(Device device)
    {
        using Kernel echo = device.Kernel("echo");
        var seen = new double[5];
        echo.Launch(One, 0.1, 3.0, (byte)200, ulong.MaxValue, true, seen);
        Sequence([0.1f, 3, 200, 615, 1], seen);
        echo.Launch(One, 0.5f, Level.Low, 'A', ulong.MaxValue, false, seen);
        Sequence([0.5, -7, 65, 615, 0], seen);
        Refused(() => echo.Launch(One, 1e300, 0, 0, 0, true, seen), "(f)", "1e+300");
        Refused(() => echo.Launch(One, 0, 1.5, 0, 0, true, seen), "(i)", "1.5");
        Refused(() => echo.Launch(One, 0, 1L << 31, 0, 0, true, seen), "(i)", "2147483648");
        Refused(() => echo.Launch(One, 0, 0, -1, 0, true, seen), "(u)", "-1");
        Refused(() => echo.Launch(One, 0, 0, 0, 9007199254740993m, true, seen), "(wide)", "Decimal");
    }

    [Test]
    public static void WrongPointersLeaveTheOutputUntouched(Device device)
    {
        using Kernel saxpy = device.Kernel("saxpy");
        float[] y = [7];
        Refused(() => saxpy.Launch(One, 1, new double[1], y, 1), "(x)", "float32", "float64");
        Refused(() => saxpy.Launch(One, 1, "text", y, 1), "(x)", "a string");
        Refused(() => saxpy.Launch(One, 1, new List<float> { 1 }, y, 1), "(x)", "List");
        Refused(() => saxpy.Launch(One, 1, new[] { new float[1] }, y, 1), "(x)", "an array of Single[]");
        Refused(() => saxpy.Launch(One, 1, new (float, float)[1], y, 1), "(x)", "ValueTuple");
        Refused(() => saxpy.Launch(One, 1, new KeyValuePair<string, int>[1], y, 1), "(x)", "KeyValuePair");
        Refused(() => saxpy.Launch(One, 1, default(Argument), y, 1), "(x)");
        Equal(7, y[0]);
    }

    [Test]
    public static void WrongListsShowTheSignature(Device device)
    {
        using Kernel saxpy = device.Kernel("saxpy");
        const string signature = "saxpy(float a, const float* x, float* y, int n)";
        float[] x = [1], y = [1];
        Refused(() => saxpy.Launch(One, 1, x, y), signature, "received 3");
        Refused(() => saxpy.Launch(One, 1, x, y, 1, 1), signature, "received 5");
        Refused(() => saxpy.Launch(One, x, 1, y, 1), signature);
        Refused(() => saxpy.Enqueue(One, new[] { x, y }), signature, "received 1");
        saxpy.Launch(One, new object[] { 1, x, y, 1 });
        Equal(2, y[0]);
    }

    [Test]
    public static void AMatrixGoesRowByRow(Device device)
    {
        float[,] y = { { 10, 20, 30 }, { 40, 50, 60 } };
        device.Kernel("saxpy").Launch(Grid.Cover(4), 1, new float[] { 1, 2, 3, 4 }, y, 4);
        Sequence([11f, 22, 33, 44, 50, 60], y.Cast<float>());
    }

    [Test]
    public static void AnArrayIsWhatItWasMadeAs(Device device)
    {
        using Kernel set = device.Kernel("set");
        Refused(() => set.Launch(One, (int[])(object)new uint[1], -1), "uint32");
        var shifted = Array.CreateInstance(typeof(int), [1, 2], [5, -3]);
        set.Launch(One, shifted, 7);
        Sequence([7, 0], shifted.Cast<int>());
        var days = new DayOfWeek[1];
        set.Launch(One, days, DayOfWeek.Friday);
        Equal(DayOfWeek.Friday, days[0]);
    }

    [Test]
    public static void OneArrayMayStandForTwoParametersAndNullForOne(Device device)
    {
        using Kernel kernel = device.Kernel("write_then_read");
        int[] both = [0], seen = [0];
        kernel.Launch(One, both, both, seen);
        Equal((42, 42), (both[0], seen[0]));
        kernel.Launch(One, both, Argument.Null, seen);
        Equal(-1, seen[0]);
        kernel.Launch(One, new object?[] { both, null, both });
        Equal(-1, both[0]);
    }

    [Test]
    public static void StructsArriveWhole(Device device)
    {
        using Kernel unpack = device.Kernel("unpack");
        var tagged = new Tagged { Tag = 9, Vector = new(1, 2, 3, 4) };
        var seen = new float[4];
        unpack.Launch(One, tagged, new Float4(5, 6, 7, 8), seen);
        Sequence([9f, 1, 4, 8], seen);
        unpack.Launch(One, Argument.ByValue(tagged), Argument.Lanes(new float[] { 0, 0, 0, 3 }), seen);
        Sequence([9f, 1, 4, 3], seen);
        Refused(() => unpack.Launch(One, tagged.Vector, tagged.Vector, seen), "32-byte", "16-byte");

        Tagged[] all = [tagged, tagged];
        device.Kernel("retag").Launch(new Grid(1, 2), all);
        Equal((10, 8f), (all[1].Tag, all[1].Vector.W));
    }

    [Test]
    public static void AStructHasItsLayoutInMemoryAndNotAMarshalledOne(Device device)
    {
        using KernelModule module = device.Compile("""
            struct Padded { bool flag; unsigned short letter; double real; short level; };
            __global__ void copy(Padded from, Padded* to) { to[1] = {!from.flag, from.letter, from.real + 1, from.level}; }
            """);
        var all = new Padded[2];
        module.Kernel("copy").Launch(One, new Padded(false, '数', 1.5, Level.Low), all);
        Sequence([default, new(true, '数', 2.5, Level.Low)], all);
    }

    [Test]
    public static void AnyNumberOfArgumentsWorks(Device device)
    {
        int[] sum = [0];
        device.Kernel("many").Launch(One, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, sum);
        Equal(25, sum[0]);
        int[] six = new int[6], fifteen = new int[15];
        device.Kernel("seven").Launch(One, 1, 2, 3, 4, 5, 6, six);
        Sequence([.. Enumerable.Range(1, 6)], six);
        device.Kernel("sixteen").Launch(One, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, fifteen);
        Sequence([.. Enumerable.Range(1, 15)], fifteen);
    }

    [Test]
    public static void ShapesAreGivenOrRefused(Device device)
    {
        using Kernel shape = device.Kernel("shape");
        var seen = new uint[4];
        (int width, int height) = (33, 16);
        shape.Launch(Grid.Cover((width, height)), seen);
        Sequence<uint>([3, 1, 16, 16], seen);
        shape.Launch(Grid.Cover(100).InBlocksOf(32).Shared(64), seen);
        Sequence<uint>([4, 1, 32, 1], seen);
        shape.Prepare(new Grid((2, 5), (32, 1, 1)), seen);
        Equal(4u, seen[0]);
        Refused(() => shape.Launch(new Grid(1, 2048), seen), "2048", "1024");
        Refused(() => shape.Launch(One.Shared(1 << 30), seen), "shared");
        Refused(() => shape.Launch(new Grid(0, 1), seen), "0");
        Refused(() => shape.Launch(Grid.Cover(-5), seen), "-5");
    }

    [Test]
    public static void ABufferOfAnotherDeviceIsRefused() => Child.WithGpu(MixDevices).Run();

    [Test]
    public static void EachStepMayHaveAFreshThread(Device device)
    {
        DeviceBuffer<int>? buffer = null;
        Heap.OnFreshThread(() => buffer = device.Allocate<int>(1));
        Heap.OnFreshThread(() => device.Kernel("set").Launch(One, buffer, 5));
        Heap.OnFreshThread(() => Sequence([5], buffer!.ToArray()));
        Heap.OnFreshThread(buffer!.Dispose);
    }

    [Test]
    public static async Task TasksEndWhenTheKernelHas(Device device)
    {
        using KernelModule module = await device.CompileAsync(Source);
        using Kernel saxpy = module.Kernel("saxpy");
        float[] x = [1, 2], y = [10, 20];
        await saxpy.LaunchAsync(Grid.Cover(2), 2, x, y, 2);
        Sequence([12f, 24], y);
        using DeviceBuffer<float> there = device.Allocate<float>(2);
        await there.UploadAsync(y);
        await saxpy.LaunchAsync(Grid.Cover(2), 1, there, there, 2);
        await there.DownloadAsync(x);
        Sequence([24f, 48], x);
        Sequence(x, await there.ToArrayAsync());
        Cancelled(saxpy.LaunchAsync(Grid.Cover(2), [2, x, y, 2], new CancellationToken(canceled: true)));
        Refused(() => saxpy.LaunchAsync(One, 1).GetAwaiter().GetResult(), "received 1");
        Sequence([12f, 24], y);
    }

#if NET
    [Test]
    public static void SpansAreUsedWhereTheyLie(Device device)
    {
        using Kernel saxpy = device.Kernel("saxpy");
        float[] y = [10, 20, 30, 40];
        ReadOnlySpan<float> x = stackalloc float[] { 1, 2 };
        saxpy.Launch(Grid.Cover(2), 2, x, y.AsSpan(1, 2), 2);
        Sequence([10f, 22, 34, 40], y);
        Refused(() => saxpy.Launch(One, 1, y, (ReadOnlySpan<float>)y, 1), "(y)", "read-only");
        var all = new Tagged[3];
        device.Kernel("retag").Launch(One, ArrayView.Of(all.AsSpan(2)));
        Sequence([0, 0, 1], all.Select(one => (int)one.Tag));
        Equal(5, Compute.Dot(x, x, device));
    }

    [Test]
    public static void ALaunchAllocatesNothing(Device device)
    {
        using Kernel saxpy = device.Kernel("saxpy");
        using Kernel unpack = device.Kernel("unpack");
        using DeviceBuffer<float> buffer = device.Upload(new float[4]);
        using Kernel seven = device.Kernel("seven");
        var host = new float[4];
        var six = new int[6];
        long allocated = 0;
        // The first round fills the caches, and a collection on another thread can upset the count of one.
        for (int round = 0; round < 10 && (round < 2 || allocated != 0); round++)
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            saxpy.Launch(Grid.Cover(4).On(device), 2f, buffer, buffer, 4);
            saxpy.Launch(Grid.Cover(4), 2f, host, host.AsSpan(), 4);
            unpack.Launch(One, Argument.ByValue(new Tagged()), Argument.ByValue(new Float4()), buffer);
            seven.Launch(One, 1, 2, 3, 4, 5, 6, six.AsSpan());
            allocated = GC.GetAllocatedBytesForCurrentThread() - before;
        }
        Equal(0, allocated);
    }
#endif

    private static void MixDevices()
    {
        using DeviceBuffer<int> buffer = Device.Gpu().Allocate<int>(1);
        Refused(() => Device.Cpu().Kernel("set").Launch(One, buffer, 1), "cpu", "gpu:0");
    }
}
