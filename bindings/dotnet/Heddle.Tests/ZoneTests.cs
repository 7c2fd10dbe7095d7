namespace Heddle.Tests;

internal static class ZoneTests
{
    [Test]
    public static void AMapIsSimplifiedInPlace()
    {
        byte[,] speck = { { 0, 0, 255 }, { 0, 1, 0 } };
        Equal(1, Compute.Simplify(speck, 3, smoothing: 1));
        Sequence<byte>([0, 0, 255, 0, 0, 0], speck.Cast<byte>());

        int[] strip = [0, 0, 0, 1, 1, -1, 2];
        var own = new FormatException();
        Rethrows(own, () => Compute.Simplify(strip, 7, leastPatch: 3, progress: new Reporter(_ => throw own)));
        Equal(2, Compute.SimplifyAsync(strip, 7, leastPatch: 3).Result);
        Sequence([0, 0, 0, 0, 0, -1, 2], strip);
        Refused(() => Compute.Simplify(strip, 2), "rows of 2", "7");
    }

    [Test]
    public static void StatisticsAddUpOverChunks()
    {
        using var statistics = new ZoneStatistics(3, bands: 2);
        statistics.Add(new Layer(new float[] { 1, 10, 5, 50 }, 2), new[] { 0, 2 }, new[] { 0.5, 4 });
        statistics.Add(new Layer(new short[] { 3, 30, 7, -1 }, 2) { NoData = -1 }, new byte[] { 0, 0 }, cellArea: 2);
        statistics.Add(new Layer(new double[] { 5, 50 }, 2), new[] { 2 });
        Refused(() => statistics.Add(new Layer(new float[2], 2), new[] { 3 }), "0 to 2", "3");
        ZoneTable table = statistics.Table();
        Sequence([2L, 0, 2], table.Counts);
        Sequence([2.5, 0, 5], table.Areas);
        Sequence([2, 20, double.NaN, double.NaN, 5, 50], table.Means);
        Sequence([1, 10, double.NaN, double.NaN, 0, 0], table.Deviations);
        Equal((2, 10.0, 30.0), (table.Bands, table.Minima[1], table.Maxima[1]));
        statistics.Dispose();
        Throws<ObjectDisposedException>(() => statistics.Table());
    }
}
