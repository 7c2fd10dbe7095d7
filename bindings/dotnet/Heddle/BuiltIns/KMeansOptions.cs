namespace Heddle;

/// <summary>How k-means finds its clusters.</summary>
public enum KMeansMethod
{
    /// <summary>The optimum, or Lloyd's if one of its three options is set.</summary>
    Default = 0,
    /// <summary>The clusters with the least inertia there is.</summary>
    Optimal = 1,
    /// <summary>Lloyd's iterations.</summary>
    Lloyd = 2,
}

/// <summary>All that k-means can be told.</summary>
public sealed class KMeansOptions
{
    /// <summary>What a <see cref="MaxIterations"/> of 0 stands for.</summary>
    public const int DefaultIterations = 300;

    /// <summary>The number of clusters, from 1 to 255.</summary>
    public int K { get; set; }

    /// <summary>The optimum or Lloyd's.</summary>
    public KMeansMethod Method { get; set; }

    /// <summary>Cells of this value have no cluster. Nor have NaNs and infinities.</summary>
    public double? NoData { get; set; }

    /// <summary>Bytes or bools, one for each cell: 0 is no-data.</summary>
    public ArrayRef Mask { get; set; }

    /// <summary>Where to write each cell's cluster: an array or buffer of int (-1 for no-data) or byte (255).</summary>
    public ArrayRef Labels { get; set; }

    /// <summary>Whether to make <see cref="KMeansResult.Labels"/>, where <see cref="Labels"/> is not given.</summary>
    public bool ReturnLabels { get; set; } = true;

    /// <summary>A cell stands for stored * Scale + Offset. The results are in those units.</summary>
    public double Scale { get; set; } = 1;

    /// <summary>See <see cref="Scale"/>.</summary>
    public double Offset { get; set; }

    /// <summary>Lloyd's: k values, or null for an even start.</summary>
    public IReadOnlyList<double>? InitialCentres { get; set; }

    /// <summary>Lloyd's: stop once the centres move by at most this share of their magnitudes.</summary>
    public double Precision { get; set; }

    /// <summary>Lloyd's: stop after so many iterations.</summary>
    public int MaxIterations { get; set; }

    internal KMeansOptions Copy()
    {
        var copy = (KMeansOptions)MemberwiseClone();
        copy.InitialCentres = InitialCentres?.ToArray();
        return copy;
    }
}
