namespace Heddle;

/// <summary>What k-means found, which is also a model for other cells. It needs no disposing of.</summary>
/// <remarks>
/// Clusters ascend by the first band, but with several bands, given centres keep their order. There are fewer than k if
/// the cells have fewer distinct values. Changing its arrays does not change the model.
/// </remarks>
public sealed unsafe partial class KMeansResult
{
    private readonly NativeHandle<heddle_clusters> handle;

    private KMeansResult(NativeHandle<heddle_clusters> handle, int[] labels, Placement placement)
    {
        this.handle = handle;
        using var scope = new CallScope();
        var info = Sized<heddle_clusters_info>();
        Check(C->heddle_clusters_get_info(scope.Use(handle), &info));
        ulong values = (ulong)info.count * info.bands;
        Centres = ReadArray(info.centres, values);
        Minima = ReadArray(info.minima, values);
        Maxima = ReadArray(info.maxima, values);
        Counts = ReadArray((long*)info.counts, info.count);
        Labels = labels;
        Bands = (int)info.bands;
        Valid = (long)info.valid;
        Inertia = info.inertia;
        Method = info.method;
        Iterations = (int)info.iterations;
        Converged = info.converged != 0;
        OutlierCluster = info.outlier_cluster < 0 ? null : info.outlier_cluster;
        Trimmed = (long)info.trimmed;
        Explained = info.explained;
        CalinskiHarabasz = Known(info.calinski_harabasz);
        Factors = ReadArray(info.factors, info.bands);
        BandNames = Utf8.Decode(info.band_names, info.bands);
        Placement = placement;
    }

    /// <summary>Each cluster's mean: a row of <see cref="Bands"/> values.</summary>
    public double[] Centres { get; }

    /// <summary>Each cluster's least value, laid out likewise.</summary>
    public double[] Minima { get; }

    /// <summary>Each cluster's greatest value, laid out likewise.</summary>
    public double[] Maxima { get; }

    /// <summary>The cells in each cluster.</summary>
    public long[] Counts { get; }

    /// <summary>Each cell's cluster, row by row, or -1 for no-data.</summary>
    /// <remarks>It is empty if the options turned labels off, or sent them anywhere but to an <c>int[]</c>.</remarks>
    public int[] Labels { get; }

    /// <summary>The values in each cell.</summary>
    public int Bands { get; }

    /// <summary>The cells that were fitted: the sum of the counts.</summary>
    public long Valid { get; }

    /// <summary>The sum of the squared distances from the cells to their centres.</summary>
    public double Inertia { get; }

    /// <summary>The method that ran.</summary>
    public KMeansMethod Method { get; }

    /// <summary>Lloyd's iterations; or, for the optimum, the histograms that it took.</summary>
    public int Iterations { get; }

    /// <summary>False if Lloyd's stopped at its most iterations.</summary>
    public bool Converged { get; }

    /// <summary>A cluster that is only a few cells far from the rest, which <c>Trim</c> would mend.</summary>
    public int? OutlierCluster { get; }

    /// <summary>Cells that have data, but that <see cref="KMeansOptions.Trim"/> left out.</summary>
    public long Trimmed { get; }

    /// <summary>The share of the variance that lies between the clusters.</summary>
    public double Explained { get; }

    /// <summary>The Calinski-Harabasz index. It is null for one cluster, and infinite for no inertia.</summary>
    public double? CalinskiHarabasz { get; }

    /// <summary>What each band's differences are multiplied by: 1 unless it was standardized.</summary>
    public double[] Factors { get; }

    /// <summary>One for each band: "" where none was given.</summary>
    public string[] BandNames { get; }

    /// <summary>Where it ran, and why. Its texts are empty for a model that was read.</summary>
    public Placement Placement { get; }

    internal static KMeansResult Take(heddle_clusters* clusters, ArrayRef labels, in heddle_placement placement) =>
        new(new(clusters, C->heddle_clusters_release), labels.Target as int[] ?? [], Placement.Read(placement));

    internal static int[] NewLabels(long count, string remedy)
    {
        const int longestArray = 0x7FFFFFC7;
        if (count > longestArray)
        {
            throw new HeddleException(
                Status.Argument, $"Cannot return {count} labels: an array holds at most {longestArray}. {remedy}");
        }
#if NET
        return GC.AllocateUninitializedArray<int>((int)count);
#else
        return new int[count];
#endif
    }
}
