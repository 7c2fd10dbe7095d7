namespace Heddle.Tests;

internal static class StackTests
{
    private static readonly float[] Yields = [9, 1, 3, 11, 5];
    private static readonly short[] Heights = [20, 50, 54, 24, -1];

    private static LayerStack Field => new(new Layer(Yields), new Layer(Heights) { NoData = -1 });

    [Test]
    public static void EveryLayoutGivesTheSameClusters(Device device)
    {
        using DeviceBuffer<float> planes = device.Upload(new float[] { 9, 1, 3, 11, 5, 20, 50, 54, 24, float.NaN });
        LayerStack[] stacks =
        [
            Field,
            new Layer(new double[,] { { 9, 20 }, { 1, 50 }, { 3, 54 }, { 11, 24 }, { 5, -7 } }, 2) { NoData = -7 },
            new Layer(planes, 2, BandLayout.Planar),
            new(
                new Layer(Yields) { Mask = new[] { true, true, true, true, false } },
                new Layer(new byte[] { 5, 20, 22, 7, 0 }) { Scale = 2, Offset = 10 }),
        ];
        foreach (LayerStack stack in stacks)
        {
            KMeansResult fit = Compute.KMeans(stack, 2, device);
            Sequence([2.0, 52, 10, 22], fit.Centres);
            Sequence([1.0, 50, 9, 20, 3, 54, 11, 24], fit.Minima.Concat(fit.Maxima));
            Sequence([1, 0, 0, 1, -1], fit.Labels);
            Equal((2, 4L, KMeansMethod.Lloyd, device.Id), (fit.Bands, fit.Valid, fit.Method, fit.Placement.Device));
            Near(20, fit.Inertia, 1e-9);
            Near(964 / 984.0, fit.Explained, 1e-12);
            Near(96.4, fit.CalinskiHarabasz!.Value, 1e-9);
        }
        Equal(1, Compute.KMeans(new float[,] { { 1, 2 }, { 8, 9 } }, 2, on: device).Bands);
        Equal(null, Compute.KMeans(Field, 1, device).CalinskiHarabasz);
    }

    [Test]
    public static void TheOptionsOfAStackArrive(Device device)
    {
        LayerStack weighed = Field;
        weighed.Weights = new byte[] { 1, 3, 1, 1, 1 };
        var given = new KMeansOptions { K = 2, InitialCentres = [10, 20, 0, 50], MemoryBytes = 1 << 26 };
        Sequence([10, 22, 1.5, 51], Compute.KMeansAsync(weighed, given, device).Result.Centres);

        KMeansResult even = Compute.KMeans(
            Field, new KMeansOptions { K = 2, Standardize = true, BandNames = ["yield", "Höhe"] }, device);
        Near(1 / Math.Sqrt(17), even.Factors[0], 1e-9);
        Near(1 / Math.Sqrt(229), even.Factors[1], 1e-9);
        Sequence(["yield", "Höhe"], even.BandNames);

        var noise = new Layer(Noise(600), 2);
        double Inertia(long seed, int restarts = 0, KMeansStart start = KMeansStart.PlusPlus) => Compute.KMeans(
            noise, new KMeansOptions { K = 9, Seed = seed, Restarts = restarts, Start = start }, device).Inertia;
        Equal(Inertia(-1), Inertia(-1));
        True(Inertia(-1) != Inertia(2), "another seed to give another fit");
        True(Inertia(2, restarts: 8) < Inertia(2), "restarts to find a better fit");
        True(Inertia(2, start: KMeansStart.Even) != Inertia(2), "another start to give another fit");
    }

    [Test]
    public static void OutliersAreNamedAndTrimmed(Device device)
    {
        float[] cells = Generate(2001, index => index == 2000 ? 1e6f : index % 10);
        Equal(1, Compute.KMeans(cells, 2, on: device).OutlierCluster);
        KMeansResult trimmed = Compute.KMeans(cells, new KMeansOptions { K = 2, Trim = 5 }, device);
        Sequence([2.0, 7], trimmed.Centres);
        Equal((1L, null, 1), (trimmed.Trimmed, trimmed.OutlierCluster, trimmed.Labels[2000]));
    }

    [Test]
    public static void AModelIsSavedAndApplied(Device device)
    {
        using var scratch = new Scratch();
        KMeansResult fit = Compute.KMeans(Field, new KMeansOptions { K = 2, BandNames = ["yield", "Höhe"] }, device);
        fit.Save(scratch["model.json"]);
        KMeansResult model = KMeansResult.Load(scratch["model.json"]);
        Heap.Compact();
        Equal(fit.ToJson(), model.ToJson());
        Sequence(fit.Centres, model.Centres);
        Sequence(fit.BandNames, model.BandNames);

        var others = new Layer(new float[] { 0, 60, 12, 10, 6, 37, float.NaN, 0 }, 2);
        Sequence([0, 1, 0, -1], model.PredictAsync(others, device).Result);
        using DeviceBuffer<byte> labels = device.Allocate<byte>(4);
        Equal(device.Id, model.Predict(others, labels).Device);
        Sequence<byte>([0, 1, 0, 255], labels.ToArray());
        Refused(() => model.Predict(new Layer(Yields), device), "2", "1");
        Refused(() => KMeansResult.FromJson("{}"));
        model.CheckBands(["yield", "Höhe"]);
        Refused(() => model.CheckBands(["Höhe", "yield"]), "order");
    }

    [Test]
    public static void TheNumberOfGroupsIsSuggested(Device device)
    {
        float[] cells = [.. Noise(300).Select((noise, index) => noise + (index % 3 * 1000))];
        KMeansResult[] fits = Generate(4, index => Compute.KMeans(cells, index + 2, on: device));
        Equal(fits[1], KMeansResult.Suggest(fits));
        Refused(() => KMeansResult.Suggest([]));
    }

    [Test]
    public static void AWrongStackIsRefused()
    {
        Refused(() => Compute.KMeans(new LayerStack(), 2), "layer");
        Refused(() => Compute.KMeans(new Layer(Yields, 2), 2), "2 bands", "5");
        Refused(() => Compute.KMeans(new Layer(Yields, -1), 2), "Bands", "-1");
        Refused(() => Compute.KMeans(Field, new KMeansOptions { K = 2, NoData = 0 }), "NoData", "layers");
        Refused(() => Compute.KMeans(Field, new KMeansOptions { K = 2, Mask = new byte[5] }), "Mask", "layers");
        Throws<ArgumentNullException>(() => Compute.KMeans(new LayerStack(new Layer(Yields), null!), 2));
    }

    [Test]
    public static unsafe void PartsOfArraysAreUsedInPlace(Device device)
    {
        float[] cells = [1, 2, 30, 40, 50];
        device.Kernel("saxpy")
            .Enqueue(Grid.Cover(2), 2, ArrayRef.Slice(cells, 0, 2), ArrayRef.Slice(cells, 3, 2), 2).Wait();
        Sequence([1f, 2, 30, 42, 54], cells);
        fixed (float* start = cells)
        {
            Sequence([0, 1, 1], Compute.KMeans(new Layer(ArrayRef.At(start + 1, 3)), 2, device).Labels);
        }
        Throws<ArgumentException>(() => ArrayRef.Slice(cells, 4, 2));
    }
}
