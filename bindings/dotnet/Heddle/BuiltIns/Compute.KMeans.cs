namespace Heddle;

public static unsafe partial class Compute
{
    /// <summary>The optimal k clusters of the valid cells, with a label for each cell.</summary>
    public static KMeansResult KMeans(ArrayView values, int k, double? noData = null, DeviceQueue? on = null) =>
        KMeans(values, new KMeansOptions { K = k, NoData = noData }, on);

    /// <summary>K-means with all its options. Progress is reported, and the token looked at, between its passes.</summary>
    public static KMeansResult KMeans(
        ArrayView values, KMeansOptions options, DeviceQueue? on = null, IProgress<ProgressReport>? progress = null,
        CancellationToken cancellationToken = default)
    {
        using var operation = new Operation(progress, cancellationToken);
        using var scope = new CallScope();
        heddle_kmeans_options native = ToNative(scope, Required(options, nameof(options)));
        native.progress = progress is not null || cancellationToken.CanBeCanceled ? Operation.Callback : IntPtr.Zero;
        object? labels = options.Labels.Target ?? (options.ReturnLabels ? NewLabels(values.Count) : null);
        native.labels = ArrayView.ToNative(scope, labels);
        var placement = Sized<heddle_placement>();
        heddle_clusters* clusters;
        fixed (byte* span = values)
        {
            heddle_cells cells =
                Cells(values.ToNative(scope, span), ArrayView.ToNative(scope, options.Mask.Target), options.NoData);
            Check(C->heddle_kmeans(scope.Use(on?.Handle), &cells, &native, &clusters, &placement));
        }
        using var owner = new NativeHandle<heddle_clusters>(clusters, C->heddle_clusters_release);
        var info = Sized<heddle_clusters_info>();
        Check(C->heddle_clusters_get_info(clusters, &info));
        return new KMeansResult(info, labels as int[] ?? [], Placement.Read(placement));
    }

    /// <summary>The optimal k clusters, on the thread pool.</summary>
    public static Task<KMeansResult> KMeansAsync(
        ArrayRef values, int k, double? noData = null, DeviceQueue? on = null,
        IProgress<ProgressReport>? progress = null, CancellationToken cancellationToken = default) =>
        KMeansAsync(values, new KMeansOptions { K = k, NoData = noData }, on, progress, cancellationToken);

    /// <summary>K-means with all its options, on the thread pool.</summary>
    public static Task<KMeansResult> KMeansAsync(
        ArrayRef values, KMeansOptions options, DeviceQueue? on = null, IProgress<ProgressReport>? progress = null,
        CancellationToken cancellationToken = default)
    {
        options = Required(options, nameof(options)).Copy();
        return Task.Run(() => KMeans(values, options, on, progress, cancellationToken), cancellationToken);
    }

    private static heddle_kmeans_options ToNative(in CallScope scope, KMeansOptions options)
    {
        var native = Sized<heddle_kmeans_options>();
        native.k = Unsigned(options.K, "k");
        native.method = options.Method;
        native.scale = options.Scale;
        native.offset = options.Offset;
        native.initial_centres = scope.Pin(options.InitialCentres?.ToArray());
        native.initial_centre_count = (ulong)(options.InitialCentres?.Count ?? 0);
        native.precision = options.Precision;
        native.max_iterations = Unsigned(options.MaxIterations, nameof(options.MaxIterations));
        return native;
    }

    private static int[] NewLabels(long count)
    {
        const int longestArray = 0x7FFFFFC7;
        if (count > longestArray)
        {
            throw new HeddleException(
                Status.Argument,
                $"Cannot return {count} labels: an array holds at most {longestArray}. Set Labels to a buffer, or " +
                "ReturnLabels to false.");
        }
#if NET
        return GC.AllocateUninitializedArray<int>((int)count);
#else
        return new int[count];
#endif
    }
}
