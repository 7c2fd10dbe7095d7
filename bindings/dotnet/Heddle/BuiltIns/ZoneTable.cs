namespace Heddle;

/// <summary>What lies in each zone, in the data's units.</summary>
public sealed class ZoneTable
{
    internal unsafe ZoneTable(heddle_statistics_info info)
    {
        ulong values = (ulong)info.count * info.bands;
        Bands = (int)info.bands;
        Counts = ReadArray((long*)info.counts, info.count);
        Areas = ReadArray(info.areas, info.count);
        Means = ReadArray(info.means, values);
        Deviations = ReadArray(info.deviations, values);
        Minima = ReadArray(info.minima, values);
        Maxima = ReadArray(info.maxima, values);
    }

    /// <summary>The values in each cell.</summary>
    public int Bands { get; }

    /// <summary>Each zone's valid cells.</summary>
    public long[] Counts { get; }

    /// <summary>The sum of their areas.</summary>
    public double[] Areas { get; }

    /// <summary>A row of <see cref="Bands"/> values for each zone, which are NaN for an empty one.</summary>
    public double[] Means { get; }

    /// <summary>Standard deviations, of the population, laid out likewise.</summary>
    public double[] Deviations { get; }

    /// <summary>The least values, laid out likewise.</summary>
    public double[] Minima { get; }

    /// <summary>The greatest values, laid out likewise.</summary>
    public double[] Maxima { get; }
}
