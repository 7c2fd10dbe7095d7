namespace Heddle.Tests;

internal static class BuiltInTests
{
    [Test]
    public static void DotIsRightAtEveryLength(Device device)
    {
        foreach (int length in new[] { 0, 1, 511, 513 })
        {
            float[] x = Generate(length, index => (float)index + 1);
            using DeviceBuffer<float> y = device.Upload(Generate(length, _ => 2f));
            Equal(length * (length + 1), Compute.Dot(x, y, out Placement placement));
            Equal(device.Id, placement.Device);
        }
        Equal(5, Compute.DotAsync(new double[,] { { 1, 2 } }, new double[] { 1, 2 }, device).Result);
        Refused(() => Compute.Dot(new float[2], new float[3], device), "2", "3");
        Refused(() => Compute.Dot(new float[2], new double[2], device), "float32", "float64");
        Refused(() => Compute.Dot(new float[2], (float[]?)null, device));
    }

    [Test]
    public static void ArraysAreConvertedAsArgumentsAre()
    {
        int[] whole = new int[2];
        Compute.Convert(new double[] { 3, -4 }, whole);
        Sequence([3, -4], whole);
        Refused(() => Compute.Convert(new double[] { 3, 1.5 }, whole), "element 1", "1.5");
    }

    [Test]
    public static void ReductionsLeaveOutInvalidCells(Device device)
    {
        float[] cells = [4, -9999, 1, float.NaN, 7];
        bool[] mask = [true, true, true, true, false];
        Equal(12, Compute.Sum(cells, noData: -9999, on: device));
        Equal(1, Compute.Min(cells, noData: -9999, on: device));
        Equal(4, Compute.Max(cells, mask: mask, on: device));
        Equal(2, Compute.Count(cells, -9999, mask, device));
        Equal(5, Compute.ReduceAsync(Reduction.Sum, cells, -9999, mask, device).Result);
        True(double.IsNaN(Compute.Reduce(Reduction.Sum, cells, out Placement placement, on: device)));
        Equal((device.Id, device.Units), (placement.Device, placement.Units));
        Fails(Status.NoData, () => Compute.Min(Array.Empty<float>(), on: device));
    }

    [Test]
    public static void NoDataHasNoLabel(Device device)
    {
        foreach (float hole in new[] { -3.4e38f, float.NaN, float.PositiveInfinity })
        {
            KMeansResult zones = Compute.KMeans(new[] { 1, 2, hole, 9, 10 }, k: 2, noData: -3.4e38, on: device);
            Sequence([1.5, 9.5], zones.Centres);
            Sequence([1.0, 9, 2, 10], zones.Minima.Concat(zones.Maxima));
            Sequence([0, 0, -1, 1, 1], zones.Labels);
            Equal((4L, KMeansMethod.Optimal, device.Id), (zones.Valid, zones.Method, zones.Placement.Device));
        }
        Sequence([-1, 0, 1], Compute.KMeans(new[] { 0, 1e-9f, 2e-9f }, 2, noData: 0, on: device).Labels);
        Fails(Status.NoData, () => Compute.KMeans(new[] { float.NaN }, 1, on: device));
    }

    [Test]
    public static void HardValuesAreZonedExactly(Device device)
    {
        int[] Labels(int k, params float[] cells) => Compute.KMeans(cells, k, on: device).Labels;
        Sequence([0, 1, 0, 1], Labels(2, 100000, 100001, 100000.125f, 100001.125f));
        Sequence([0, 0, 1, 1], Labels(2, 5400000, 5400000.5f, 5400004, 5400004.5f));
        Sequence([1, 1, 0, 0], Labels(2, -1, -2, -9, -10));
        Sequence([0, 0, 2, 1, 1], Labels(3, 1, 2, 1e30f, 9, 10));
        Sequence([2, 0, 1, 0], Labels(3, 50, 1, 20, 2));
        Near(4e-8, Compute.KMeans(new[] { -1.0001f, -0.9999f, 0.9999f, 1.0001f }, 2, on: device).Inertia, 1e-10);
    }

    [Test]
    public static void FewerValuesThanKGiveANotice(Device device)
    {
        var notices = new List<string>();
        static void Fail(string message) => throw new InvalidOperationException(message);
        Library.Notice += Fail;
        Library.Notice += notices.Add;
        Heap.Compact();
        Sequence([2L, 1], Compute.KMeans(new float[] { 1, 1, 2 }, 5, on: device).Counts);
        Library.Notice -= Fail;
        Library.Notice -= notices.Add;
        Compute.KMeans(new float[] { 1, 1, 2 }, 5, on: device);
        Mentions(notices.Single(), "distinct");
    }

    [Test]
    public static void EveryOptionArrives(Device device)
    {
        float[] cells = [0, 1, 2, 3, 1000];
        KMeansResult lloyd = Compute.KMeans(cells, new KMeansOptions { K = 3, Method = KMeansMethod.Lloyd }, device);
        True(lloyd.Converged && lloyd.Counts.Length == 3 && lloyd.Counts.All(count => count > 0));
        True(lloyd.Centres.All(centre => centre is >= 0 and <= 1000));

        using DeviceBuffer<byte> labels = device.Allocate<byte>(5);
        var options = new KMeansOptions
        {
            K = 2,
            Mask = new byte[] { 1, 1, 1, 1, 0 },
            Labels = labels,
            Scale = 2,
            Offset = 10,
            InitialCentres = [10, 16],
            MaxIterations = 1,
            Precision = 1e-9,
        };
        KMeansResult scaled = Compute.KMeans(cells, options);
        Sequence([11.0, 15], scaled.Centres);
        Equal((KMeansMethod.Lloyd, 1, 0), (scaled.Method, scaled.Iterations, scaled.Labels.Length));
        Sequence<byte>([0, 0, 1, 1, 255], labels.ToArray());
        Sequence([], Compute.KMeans(cells, new KMeansOptions { K = 2, ReturnLabels = false }, device).Labels);
        Refused(() => Compute.KMeans(cells, -1), "k", "-1");
        Refused(() => Compute.KMeans(cells, new KMeansOptions { K = 256, Method = KMeansMethod.Optimal }), "255");
    }

    [Test]
    public static void EveryQueueGivesTheSameBytes(Device device)
    {
        float[] cells = Noise(20_000);
        KMeansResult first = Compute.KMeans(cells, 7, on: Device.Cpu());
        double dot = Compute.Dot(cells, cells, Device.Cpu());
        DeviceQueue[] queues = [device.Queue, device.CreateQueue(1)];
        for (int run = 0; run < 20; run++)
        {
            KMeansResult again = Compute.KMeans(cells, 7, on: queues[run % 2]);
            Sequence([.. first.Centres, first.Inertia], [.. again.Centres, again.Inertia]);
            Sequence(first.Labels, again.Labels);
            Equal(dot, Compute.Dot(cells, cells, queues[run % 2]));
        }
    }

    [Test]
    public static async Task KMeansReportsProgressAndStops(Device device)
    {
        float[] cells = Noise(100_000);
        var reports = new List<ProgressReport>();
        var collecting = new Reporter(report =>
        {
            reports.Add(report);
            Heap.Compact();
        });
        KMeansResult zones = await Compute.KMeansAsync(cells, 4, on: device, progress: collecting);
        Sequence(Compute.KMeans(cells, 4).Labels, zones.Labels);
        True(reports.Count > 0 && reports.All(report => report is { Stage.Length: > 0, Done: >= 0 and <= 1 }));

        using var source = new CancellationTokenSource();
        Cancelled(Compute.KMeansAsync(cells, 4, null, device, new Reporter(_ => source.Cancel()), source.Token));

        var own = new FormatException();
        Rethrows(own, () => Compute.KMeans(cells, new KMeansOptions { K = 4 }, device, new Reporter(_ => throw own)));
    }

    [Test(Large = true)]
    public static void FortyMillionCellsKeepTheirPrecision(Device device)
    {
        float[] cells = Generate(40_000_000, index => (index % 2 == 0 ? 100 : 200) + (((index % 3) - 1) * 0.25f));
        KMeansResult zones = Compute.KMeans(cells, new KMeansOptions { K = 2, ReturnLabels = false }, device);
        Near(100, zones.Centres[0], 0.01);
        Near(200, zones.Centres[1], 0.01);
    }

    [Test(Large = true)]
    public static void AMatrixMayHaveMoreCellsThanAnIntCounts(Device device)
    {
        const int rows = 7, columns = 306_783_379;
        var cells = new byte[rows, columns];
        var labels = new byte[rows, columns];
        for (int column = columns - 5; column < columns; column++)
        {
            cells[rows - 1, column] = 9;
        }
        Equal(45, Compute.Sum(cells, on: device));
        Refused(() => Compute.KMeans(cells, 2), "2147483653", "ReturnLabels");
        Sequence([1L << 31, 5], Compute.KMeans(cells, new KMeansOptions { K = 2, Labels = labels }, device).Counts);
        Equal((0, 1), (labels[rows - 1, columns - 6], labels[rows - 1, columns - 1]));
    }
}
