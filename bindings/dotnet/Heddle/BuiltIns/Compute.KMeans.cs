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
        ArrayRef labels = Required(options, nameof(options)).LabelsFor(values.Count);
        heddle_kmeans_options native = options.ToNative(scope, labels, operation);
        var placement = Sized<heddle_placement>();
        heddle_clusters* clusters;
        fixed (byte* span = values)
        {
            heddle_cells cells =
                Cells(values.ToNative(scope, span), ArrayView.ToNative(scope, options.Mask.Target), options.NoData);
            Check(C->heddle_kmeans(scope.Use(on?.Handle), &cells, &native, &clusters, &placement));
        }
        return KMeansResult.Take(clusters, labels, placement);
    }

    /// <summary>K clusters of cells that have several bands, with a label for each cell.</summary>
    public static KMeansResult KMeans(LayerStack stack, int k, DeviceQueue? on = null) =>
        KMeans(stack, new KMeansOptions { K = k }, on);

    /// <summary>K-means on several bands, with all its options.</summary>
    public static KMeansResult KMeans(
        LayerStack stack, KMeansOptions options, DeviceQueue? on = null, IProgress<ProgressReport>? progress = null,
        CancellationToken cancellationToken = default)
    {
        using var operation = new Operation(progress, cancellationToken);
        using var scope = new CallScope();
        heddle_stack cells = Required(stack, nameof(stack)).ToNative(scope);
        ArrayRef labels = ForLayers(options).LabelsFor(stack.CellCount);
        heddle_kmeans_options native = options.ToNative(scope, labels, operation);
        var placement = Sized<heddle_placement>();
        heddle_clusters* clusters;
        Check(C->heddle_kmeans_stack(scope.Use(on?.Handle), &cells, &native, &clusters, &placement));
        return KMeansResult.Take(clusters, labels, placement);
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

    /// <summary>K-means on several bands, on the thread pool.</summary>
    public static Task<KMeansResult> KMeansAsync(
        LayerStack stack, KMeansOptions options, DeviceQueue? on = null, IProgress<ProgressReport>? progress = null,
        CancellationToken cancellationToken = default)
    {
        stack = Required(stack, nameof(stack)).Copy();
        options = Required(options, nameof(options)).Copy();
        return Task.Run(() => KMeans(stack, options, on, progress, cancellationToken), cancellationToken);
    }

    /// <summary>The C options have no place for these two, so they would be lost.</summary>
    private static KMeansOptions ForLayers(KMeansOptions options) =>
        Required(options, nameof(options)) is { NoData: null, Mask.Target: null }
            ? options
            : throw new HeddleException(
                Status.Argument, "A stack's NoData and Mask belong in its layers, not in the options.");
}
