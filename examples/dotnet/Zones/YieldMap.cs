namespace Zones;

/// <summary>A made-up harvest in tonnes a hectare. Put your own raster in its place.</summary>
internal static class YieldMap
{
    public const int Side = 1000;
    public const float NoData = -9999;

    public static float[] Generate()
    {
        var random = new Random(1);
        var cells = new float[Side * Side];
        for (int i = 0; i < cells.Length; i++)
        {
            double x = (double)(i % Side) / Side, y = (double)(i / Side) / Side;
            double soil = 8 + (2 * Math.Sin(7 * x) * Math.Cos(5 * y)) + (1.5 * x);
            double wetPatch = 5 * Math.Exp(-60 * SquaredDistance(x - 0.3, y - 0.65));
            double noise = random.NextDouble() - random.NextDouble();
            bool isInField = SquaredDistance(x - 0.5, y - 0.5) < 0.3;
            bool wasMeasured = random.Next(100) != 0;
            cells[i] = isInField && wasMeasured ? (float)(soil - wetPatch + noise) : NoData;
        }
        return cells;
    }

    private static double SquaredDistance(double x, double y) => (x * x) + (y * y);
}
