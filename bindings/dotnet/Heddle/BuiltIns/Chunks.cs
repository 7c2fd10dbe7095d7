namespace Heddle;

/// <summary>Cells that are not all at hand: too many for memory, or in other processes.</summary>
/// <param name="like">The layers of every chunk, with any number of cells, or none.</param>
/// <param name="cellCount">Of all the chunks together.</param>
/// <param name="addAll">Adds every cell once, in any order.</param>
public sealed class Chunks(LayerStack like, long cellCount, Action<Feed> addAll)
{
    /// <summary>The layers of every chunk.</summary>
    public LayerStack Like { get; } = Required(like, nameof(like)).Copy();

    /// <summary>Of all the chunks together.</summary>
    public long CellCount { get; } = cellCount;

    /// <summary>
    /// Is called for each pass, on the thread of the fit. Where the first pass's chunks fit in memory, they are kept
    /// and it is not called again. What it throws ends the fit, and reaches its caller.
    /// </summary>
    public Action<Feed> AddAll { get; } = Required(addAll, nameof(addAll));
}
