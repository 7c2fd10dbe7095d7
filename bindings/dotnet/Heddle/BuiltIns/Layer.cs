namespace Heddle;

/// <summary>How the bands of a <see cref="Layer"/> lie in its array.</summary>
public enum BandLayout
{
    /// <summary>A row of bands for each cell, as in <c>[cell, band]</c> or <c>[y, x, band]</c>.</summary>
    Interleaved = 0,
    /// <summary>One band after another, as in <c>[band, y, x]</c>.</summary>
    Planar = 1,
}

/// <summary>Bands that share an array.</summary>
/// <param name="values">Its shape plays no part.</param>
/// <param name="bands">The values for each cell.</param>
/// <param name="layout">How they lie.</param>
public sealed class Layer(ArrayRef values, int bands = 1, BandLayout layout = BandLayout.Interleaved)
{
    /// <summary>The values of all its bands.</summary>
    public ArrayRef Values { get; } = values;

    /// <summary>The values for each cell.</summary>
    public int Bands { get; } = bands;

    /// <summary>How they lie.</summary>
    public BandLayout Layout { get; } = layout;

    /// <summary>A cell that has this value in any band is no-data. So is one with a NaN or an infinity.</summary>
    public double? NoData { get; set; }

    /// <summary>Bytes or bools, one for each cell: 0 is no-data.</summary>
    public ArrayRef Mask { get; set; }

    /// <summary>A value stands for stored * Scale + Offset. The results are in those units.</summary>
    public double Scale { get; set; } = 1;

    /// <summary>See <see cref="Scale"/>.</summary>
    public double Offset { get; set; }

    internal Layer Copy() => (Layer)MemberwiseClone();

    internal heddle_layer ToNative(in CallScope scope)
    {
        var native = Sized<heddle_layer>();
        native.values = ArrayView.ToNative(scope, Values.Target);
        native.mask = ArrayView.ToNative(scope, Mask.Target);
        native.nodata = NoData ?? 0;
        native.has_nodata = Flag(NoData.HasValue);
        native.bands = Unsigned(Bands, nameof(Bands));
        native.scale = Scale;
        native.offset = Offset;
        native.layout = Layout;
        return native;
    }
}
