namespace Heddle.Tests;

internal static class ChunkTests
{
    private const int Cells = 1000;
    private static readonly float[] Values = Noise(2 * Cells);
    private static readonly KMeansOptions Options = new() { K = 4, Seed = 3, MaxIterations = 5 };

    [Test]
    public static async Task ChunksInAnyOrderGiveTheBytesOfTheWhole(Device device)
    {
        var reused = new float[Values.Length];
        KMeansResult fit = await Compute.KMeansAsync(
            Of(feed =>
            {
                foreach ((int first, int count) in new[] { (700, 300), (0, 1), (1, 699) })
                {
                    Array.Copy(Values, 2 * first, reused, 0, 2 * count);
                    feed.Add(new Layer(ArrayRef.Slice(reused, 0, 2 * count), 2), first);
                    Heap.Compact();
                }
            }),
            Options, device);
        Equal(Compute.KMeans(Part(0, Cells), Options, Device.Cpu()).ToJson(), fit.ToJson());
        Equal((0, device.Id), (fit.Labels.Length, fit.Placement.Device));
    }

    [Test]
    public static void SoDoSummaries(Device device)
    {
        Chunks chunks = Of(feed =>
        {
            byte[] pass = feed.Pass();
            byte[] last = Compute.RunPass(pass, Part(600, 400), 600, out Placement placement, device);
            Equal(device.Id, placement.Device);
            feed.AddSummary(Compute.MergeSummaries(last, Compute.RunPass(pass, Part(0, 100), 0, Device.Cpu())));
            feed.Add(Part(100, 500), 100);
        });
        string whole = Compute.KMeans(Part(0, Cells), Options, device).ToJson();
        Equal(whole, Compute.KMeans(chunks, Options, device).ToJson());
        Refused(() => Compute.RunPass([1, 2, 3], Part(0, 1), 0, device));
        Refused(() => Compute.MergeSummaries([], [1]));
    }

    [Test]
    public static void AFailureInTheCallbackReachesTheCaller(Device device)
    {
        var own = new IOException();
        Rethrows(own, () => Compute.KMeans(Of(_ => throw own), Options, device));
        void ThrowAfterARefusal(Feed feed)
        {
            Refused(() => feed.AddSummary([1]));
            throw own;
        }
        Rethrows(own, () => Compute.KMeans(Of(ThrowAfterARefusal), Options, device));
        Refused(() => Compute.KMeans(Of(feed => feed.Add(new Layer(new int[2]), 0)), Options, device), "int32");
        Refused(() => Compute.KMeans(Of(feed => feed.Add(Part(0, 10), 0)), Options, device), "1000");
    }

    [Test]
    public static void AFeedThatIsKeptIsRefused(Device device)
    {
        var kept = new List<Feed>();
        Compute.KMeans(
            Of(feed =>
            {
                kept.Add(feed);
                Parallel.For(0, 4, part => feed.Add(Part(part * 250, 250), part * 250));
            }),
            Options, device);
        Throws<ObjectDisposedException>(() => kept[0].Add(Part(0, 1), 0));
        Throws<ObjectDisposedException>(() => kept[0].Pass());
        Throws<ObjectDisposedException>(() => kept[0].AddSummary([]));
    }

    private static Layer Part(int first, int count) => new(ArrayRef.Slice(Values, 2 * first, 2 * count), 2);

    private static Chunks Of(Action<Feed> addAll) => new(Part(0, 0), Cells, addAll);
}
