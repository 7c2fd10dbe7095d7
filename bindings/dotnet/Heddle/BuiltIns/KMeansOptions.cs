namespace Heddle;

/// <summary>How k-means finds its clusters.</summary>
public enum KMeansMethod
{
    /// <summary>The optimum for one band with no weights, k up to 255 and no option of Lloyd's. Else Lloyd's.</summary>
    Default = 0,
    /// <summary>The clusters with the least inertia there is.</summary>
    Optimal = 1,
    /// <summary>Lloyd's iterations.</summary>
    Lloyd = 2,
}

/// <summary>Where Lloyd's iterations start.</summary>
public enum KMeansStart
{
    /// <summary>At the initial centres if given. Else even for one plain band, and otherwise k-means++.</summary>
    Default = 0,
    /// <summary>Evenly spaced from each band's least value to its greatest.</summary>
    Even = 1,
    /// <summary>Greedy k-means++, drawn from the seed.</summary>
    PlusPlus = 2,
}

/// <summary>All that k-means can be told.</summary>
/// <remarks>NoData, Mask, Scale and Offset are for a plain array, since a <see cref="Layer"/> has its own.</remarks>
public sealed class KMeansOptions
{
    /// <summary>What a <see cref="MaxIterations"/> of 0 stands for.</summary>
    public const int DefaultIterations = 300;

    /// <summary>The most bands that a stack can have.</summary>
    public const int MaxBands = 4096;

    /// <summary>The greatest <see cref="K"/>.</summary>
    public const int MaxClusters = 65536;

    /// <summary>The number of clusters. The optimum, and labels of bytes, take 255 at most.</summary>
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

    /// <summary>Lloyd's: k rows of one value for each band, in the data's units.</summary>
    public IReadOnlyList<double>? InitialCentres { get; set; }

    /// <summary>Lloyd's: stop once the centres move by at most this share of their magnitudes.</summary>
    public double Precision { get; set; }

    /// <summary>Lloyd's: stop after so many iterations.</summary>
    public int MaxIterations { get; set; }

    /// <summary>Lloyd's: where to start.</summary>
    public KMeansStart Start { get; set; }

    /// <summary>Lloyd's: for k-means++. Any bits will do.</summary>
    public long Seed { get; set; }

    /// <summary>Lloyd's: so many fits from k-means++, of which the best is kept. 0 is 1.</summary>
    public int Restarts { get; set; }

    /// <summary>Measure each band in its standard deviations. Inertia is then in those, but centres are not.</summary>
    public bool Standardize { get; set; }

    /// <summary>
    /// Leave a cell out of the fit if, in any band, it lies more than so many median absolute deviations from the
    /// median. It still gets a label. 0 leaves none out.
    /// </summary>
    public double Trim { get; set; }

    /// <summary>The most that copies of the cells may take on the device. 0 is a share of what is free.</summary>
    public long MemoryBytes { get; set; }

    /// <summary>Optional, one for each band: a model keeps them.</summary>
    public IReadOnlyList<string>? BandNames { get; set; }

    internal KMeansOptions Copy()
    {
        var copy = (KMeansOptions)MemberwiseClone();
        copy.InitialCentres = InitialCentres?.ToArray();
        copy.BandNames = BandNames?.ToArray();
        return copy;
    }

    internal ArrayRef LabelsFor(long cells) => Labels.Target is null && ReturnLabels
        ? KMeansResult.NewLabels(cells, "Set Labels to a buffer, or ReturnLabels to false.")
        : Labels;

    internal unsafe heddle_kmeans_options ToNative(in CallScope scope, ArrayRef labels, Operation operation)
    {
        var native = Sized<heddle_kmeans_options>();
        native.k = Unsigned(K, "k");
        native.method = Method;
        native.labels = ArrayView.ToNative(scope, labels.Target);
        native.scale = Scale;
        native.offset = Offset;
        native.initial_centres = scope.Pin(InitialCentres?.ToArray());
        native.initial_centre_count = (ulong)(InitialCentres?.Count ?? 0);
        native.precision = Precision;
        native.max_iterations = Unsigned(MaxIterations, nameof(MaxIterations));
        native.progress = operation.CallbackIfWatched;
        native.seed = unchecked((ulong)Seed);
        native.start = Start;
        native.restarts = Unsigned(Restarts, nameof(Restarts));
        native.standardize = Flag(Standardize);
        native.trim = Trim;
        native.memory_bytes = Unsigned(MemoryBytes, nameof(MemoryBytes));
        native.band_names = scope.Texts(BandNames, out native.band_name_count);
        return native;
    }
}
