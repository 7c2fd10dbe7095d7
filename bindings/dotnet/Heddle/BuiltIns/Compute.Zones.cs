namespace Heddle;

public static unsafe partial class Compute
{
    /// <summary>Makes a map that a machine can drive, in place and on the CPU. No-data stays as it is.</summary>
    /// <param name="labels">Ints (-1 for no-data) or bytes (255) in host memory, row after row.</param>
    /// <param name="width">The cells in a row.</param>
    /// <param name="smoothing">Each cell takes the commonest label within so many cells of it.</param>
    /// <param name="leastPatch">Then each patch of fewer cells, joined by edges, takes a neighbour's label.</param>
    /// <param name="progress">Is told on this thread.</param>
    /// <param name="cancellationToken">A call that is cancelled changes nothing.</param>
    /// <returns>The cells that have another label afterwards.</returns>
    public static long Simplify(
        ArrayView labels, long width, int smoothing = 0, long leastPatch = 0,
        IProgress<ProgressReport>? progress = null, CancellationToken cancellationToken = default)
    {
        using var operation = new Operation(progress, cancellationToken);
        using var scope = new CallScope();
        var options = Sized<heddle_simplify_options>();
        options.width = Unsigned(width, nameof(width));
        options.smoothing = Unsigned(smoothing, nameof(smoothing));
        options.least_patch = Unsigned(leastPatch, nameof(leastPatch));
        options.progress = operation.CallbackIfWatched;
        fixed (byte* span = labels)
        {
            heddle_array map = labels.ToNative(scope, span);
            ulong changed;
            Check(C->heddle_zones_simplify(&map, &options, &changed));
            return (long)changed;
        }
    }

    /// <summary><see cref="Simplify"/>, on the thread pool.</summary>
    public static Task<long> SimplifyAsync(
        ArrayRef labels, long width, int smoothing = 0, long leastPatch = 0, IProgress<ProgressReport>? progress = null,
        CancellationToken cancellationToken = default) =>
        Task.Run(() => Simplify(labels, width, smoothing, leastPatch, progress, cancellationToken), cancellationToken);
}
