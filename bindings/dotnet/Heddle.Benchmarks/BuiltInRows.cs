using System.Runtime.InteropServices;

namespace Heddle.Benchmarks;

/// <summary>The built-ins on managed arrays, beside the C calls on native memory with the same contents.</summary>
internal sealed unsafe class BuiltInRows : IDisposable
{
    private const int Length = 1 << 26;
    private const int Samples = 31;

    private readonly Device device;
    private readonly heddle_queue* queue;
    private readonly float[] x = new float[Length];
    private readonly float[] y = new float[Length];
    private readonly int[] labels = new int[Length];
    private readonly heddle_array nativeX = Allocate(ElementType.Float32);
    private readonly heddle_array nativeY = Allocate(ElementType.Float32);
    private readonly heddle_array nativeLabels = Allocate(ElementType.Int32);

    private BuiltInRows(Device device)
    {
        this.device = device;
        queue = (heddle_queue*)device.Queue.Handle.DangerousGetHandle();
        var random = new Random(1);
        for (int index = 0; index < Length; index++)
        {
            ((float*)nativeX.host)[index] = x[index] = 100 * random.NextSingle();
            ((float*)nativeY.host)[index] = y[index] = random.NextSingle();
        }
    }

    public static void Run(Suite suite, Device device)
    {
        BuiltInRows? rows = null;
        void Compare(string name, Func<BuiltInRows, double> ours, Func<BuiltInRows, double> peer)
        {
            string work = $".NET {name} of a float[2^26], {device.Id}";
            if (suite.Wants(work))
            {
                rows ??= new BuiltInRows(device);
                (double our, double peers) = (0, 1);
                double[] times = Suite.MedianSeconds([() => our = ours(rows), () => peers = peer(rows)], Samples);
                suite.Check(our == peers && rows.LabelsAgree(), work);
                Suite.Report(work, times[0], "C", times[1], Suite.TimeRatio(1.05));
            }
        }
        Compare("dot", data => Compute.Dot(data.x, data.y, device), data => data.DotInC());
        Compare("sum", data => Compute.Sum(data.x, on: device), data => data.SumInC());
        Compare("k-means", data => data.KMeans(), data => data.KMeansInC());
        rows?.Dispose();
    }

    public void Dispose()
    {
        NativeMemory.Free(nativeX.host);
        NativeMemory.Free(nativeY.host);
        NativeMemory.Free(nativeLabels.host);
    }

    private static heddle_array Allocate(ElementType type) =>
        new() { host = NativeMemory.AllocZeroed(Length, sizeof(float)), count = Length, type = type };

    private bool LabelsAgree() => new ReadOnlySpan<int>(nativeLabels.host, Length).SequenceEqual(labels);

    private double DotInC()
    {
        (heddle_array left, heddle_array right) = (nativeX, nativeY);
        double result;
        Check(C->heddle_dot(queue, &left, &right, &result, null));
        return result;
    }

    private double SumInC()
    {
        heddle_cells cells = Sized<heddle_cells>() with { values = nativeX };
        double result;
        Check(C->heddle_reduce(queue, Reduction.Sum, &cells, &result, null));
        return result;
    }

    // Both sides write labels to memory that they already have.
    private double KMeans() => Compute.KMeans(x, new KMeansOptions { K = 5, Labels = labels }, device).Inertia;

    private double KMeansInC()
    {
        heddle_cells cells = Sized<heddle_cells>() with { values = nativeX };
        heddle_kmeans_options options = Sized<heddle_kmeans_options>() with { k = 5, labels = nativeLabels };
        heddle_clusters* clusters;
        Check(C->heddle_kmeans(queue, &cells, &options, &clusters, null));
        var info = Sized<heddle_clusters_info>();
        Check(C->heddle_clusters_get_info(clusters, &info));
        C->heddle_clusters_release(clusters);
        return info.inertia;
    }
}
