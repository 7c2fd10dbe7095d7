namespace Heddle;

/// <summary>What lies in each zone, added up over chunks in host memory. Weights play no part.</summary>
public sealed unsafe class ZoneStatistics : IDisposable
{
    private readonly NativeHandle<heddle_statistics> handle;

    // An add on another thread would end the life of the pointers that a table is read from.
    private readonly object turn = new();

    /// <summary>With no cells yet.</summary>
    public ZoneStatistics(int zoneCount, int bands = 1)
    {
        heddle_statistics* created;
        Check(C->heddle_statistics_create(
            Unsigned(zoneCount, nameof(zoneCount)), Unsigned(bands, nameof(bands)), &created));
        handle = new(created, C->heddle_statistics_release);
    }

    /// <summary>Adds the valid cells that have a label.</summary>
    /// <param name="chunk">The values.</param>
    /// <param name="labels">Ints (-1 for no-data) or bytes (255), one for each cell.</param>
    /// <param name="cellAreas">Doubles, one for each cell. Without them, each area is 1.</param>
    public void Add(LayerStack chunk, ArrayView labels, ArrayView cellAreas = default)
    {
        using var scope = new CallScope();
        heddle_stack stack = Required(chunk, nameof(chunk)).ToNative(scope);
        fixed (byte* labelsSpan = labels, areasSpan = cellAreas)
        {
            heddle_array zones = labels.ToNative(scope, labelsSpan);
            heddle_array areas = cellAreas.ToNative(scope, areasSpan);
            lock (turn)
            {
                Check(C->heddle_statistics_add(scope.Use(handle), &stack, &zones, &areas));
            }
        }
    }

    /// <summary>Adds cells that all have one area.</summary>
    public void Add(LayerStack chunk, ArrayView labels, double cellArea) => Add(chunk, labels, new[] { cellArea });

    /// <summary>Of the cells so far.</summary>
    public ZoneTable Table()
    {
        using var scope = new CallScope();
        var info = Sized<heddle_statistics_info>();
        lock (turn)
        {
            Check(C->heddle_statistics_get_info(scope.Use(handle), &info));
            return new ZoneTable(info);
        }
    }

    /// <summary>Frees the sums. Tables stay.</summary>
    public void Dispose() => handle.Dispose();
}
