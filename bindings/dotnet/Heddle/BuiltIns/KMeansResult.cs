namespace Heddle;

/// <summary>Clusters in ascending order. There are fewer than k if the cells have fewer distinct values.</summary>
public sealed class KMeansResult
{
    internal unsafe KMeansResult(heddle_clusters_info info, int[] labels, Placement placement)
    {
        ulong values = (ulong)info.count * info.bands;
        double[] Copy(double* column) => ReadList(values, index => column[index]);
        Centres = Copy(info.centres);
        Minima = Copy(info.minima);
        Maxima = Copy(info.maxima);
        Counts = ReadList(info.count, index => (long)info.counts[index]);
        Labels = labels;
        Bands = (int)info.bands;
        Valid = (long)info.valid;
        Inertia = info.inertia;
        Method = info.method;
        Iterations = (int)info.iterations;
        Converged = info.converged != 0;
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

    /// <summary>The cells that have a cluster.</summary>
    public long Valid { get; }

    /// <summary>The sum of the squared distances from the cells to their centres.</summary>
    public double Inertia { get; }

    /// <summary>The method that ran.</summary>
    public KMeansMethod Method { get; }

    /// <summary>Lloyd's iterations; or, for the optimum, the histograms that it took.</summary>
    public int Iterations { get; }

    /// <summary>False if Lloyd's stopped at its most iterations.</summary>
    public bool Converged { get; }

    /// <summary>Where it ran, and why.</summary>
    public Placement Placement { get; }
}
