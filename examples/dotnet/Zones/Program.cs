// Zones a yield raster optimally, and by Lloyd's algorithm at several precisions.
using System.Diagnostics;
using Heddle;
using Zones;

const int ZoneCount = 5;
double[] precisions = [0.001, 0.0005, 0.0002, 0.0001];
float[] raster = YieldMap.Generate();

try
{
    (KMeansResult optimum, double optimumMs) = Zone(KMeansMethod.Optimal);
    Console.WriteLine($"{raster.Length:N0} cells, {optimum.Valid:N0} with data, in {ZoneCount} zones");
    Console.WriteLine($"On {optimum.Placement.Device}: {optimum.Placement.Reason}\n");
    Console.WriteLine($"{"Method",-14}{"ms",8}{"Iterations",12}{"Inertia",12}{"Excess %",10}{"Rezoned",9}  Centres");
    PrintRow("optimal", optimum, optimumMs, optimum);
    foreach (double precision in precisions)
    {
        (KMeansResult zones, double ms) = Zone(KMeansMethod.Lloyd, precision);
        PrintRow($"Lloyd {precision}", zones, ms, optimum);
    }
    Console.WriteLine("\nExcess is the inertia above the optimum's. Rezoned cells lie in another zone than there.");
    return 0;
}
catch (HeddleException failure)
{
    Console.Error.WriteLine(failure.Message);
    return 1;
}

(KMeansResult Zones, double Milliseconds) Zone(KMeansMethod method, double precision = 0)
{
    var options = new KMeansOptions { K = ZoneCount, NoData = YieldMap.NoData, Method = method, Precision = precision };
    // The first call on a GPU compiles its kernels, so the second is timed.
    Compute.KMeans(raster, options);
    var clock = Stopwatch.StartNew();
    return (Compute.KMeans(raster, options), clock.Elapsed.TotalMilliseconds);
}

static void PrintRow(string method, KMeansResult zones, double ms, KMeansResult optimum)
{
    string iterations = zones.Method == KMeansMethod.Lloyd ? $"{zones.Iterations}" : "-";
    double excess = 100 * ((zones.Inertia / optimum.Inertia) - 1);
    int rezoned = zones.Labels.Where((zone, cell) => zone != optimum.Labels[cell]).Count();
    string centres = string.Join(" ", zones.Centres.Select(centre => $"{centre,6:F3}"));
    Console.WriteLine($"{method,-14}{ms,8:F1}{iterations,12}{zones.Inertia,12:F1}{excess,10:F4}{rezoned,9}  {centres}");
}
