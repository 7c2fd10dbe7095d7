namespace Heddle;

public static unsafe partial class Compute
{
    /// <summary>The clusters that one stack of all the chunks would give. It makes no labels: predict them.</summary>
    public static KMeansResult KMeans(
        Chunks chunks, KMeansOptions options, DeviceQueue? on = null, IProgress<ProgressReport>? progress = null,
        CancellationToken cancellationToken = default)
    {
        using var operation = new Operation(progress, cancellationToken);
        using var scope = new CallScope();
        heddle_stack like = Required(chunks, nameof(chunks)).Like.ToNative(scope);
        ArrayRef labels = ForLayers(options).Labels;
        heddle_kmeans_options native = options.ToNative(scope, labels, operation);
        var placement = Sized<heddle_placement>();
        heddle_clusters* clusters;
        var runner = new FeedRunner(chunks.AddAll);
        runner.Check(C->heddle_kmeans_chunks(
            scope.Use(on?.Handle), &like, Unsigned(chunks.CellCount, nameof(chunks.CellCount)), FeedRunner.Callback,
            scope.Retain(runner), &native, &clusters, &placement));
        return KMeansResult.Take(clusters, labels, placement);
    }

    /// <summary>K-means on chunks, on the thread pool.</summary>
    public static Task<KMeansResult> KMeansAsync(
        Chunks chunks, KMeansOptions options, DeviceQueue? on = null, IProgress<ProgressReport>? progress = null,
        CancellationToken cancellationToken = default)
    {
        options = Required(options, nameof(options)).Copy();
        return Task.Run(() => KMeans(chunks, options, on, progress, cancellationToken), cancellationToken);
    }

    /// <summary>A chunk's summary, for the pass that <see cref="Feed.Pass"/> gave in this process or another.</summary>
    public static byte[] RunPass(byte[] pass, LayerStack chunk, long firstCell, DeviceQueue? on = null) =>
        RunPass(pass, chunk, firstCell, out _, on);

    /// <summary>A chunk's summary, and where it ran.</summary>
    public static byte[] RunPass(
        byte[] pass, LayerStack chunk, long firstCell, out Placement placement, DeviceQueue? on = null)
    {
        using var scope = new CallScope();
        heddle_stack stack = Required(chunk, nameof(chunk)).ToNative(scope);
        var native = Sized<heddle_placement>();
        heddle_bytes* summary;
        Check(C->heddle_pass_run(
            scope.Use(on?.Handle), scope.Pin(Required(pass, nameof(pass))), (ulong)pass.Length, &stack,
            Unsigned(firstCell, nameof(firstCell)), &summary, &native));
        placement = Placement.Read(native);
        return TakeBytes(summary);
    }

    /// <summary>One summary for two of the same pass. The order plays no part.</summary>
    public static byte[] MergeSummaries(byte[] one, byte[] other)
    {
        using var scope = new CallScope();
        heddle_bytes* merged;
        Check(C->heddle_summary_merge(
            scope.Pin(Required(one, nameof(one))), (ulong)one.Length, scope.Pin(Required(other, nameof(other))),
            (ulong)other.Length, &merged));
        return TakeBytes(merged);
    }
}
