namespace Heddle;

/// <summary>Layers of the same cells, whose bands follow one another. A valid cell is so in every band.</summary>
/// <param name="layers">Their arrays are used in place.</param>
public sealed class LayerStack(params Layer[] layers)
{
    /// <summary>The layers, in order.</summary>
    public IReadOnlyList<Layer> Layers { get; } =
        [.. Required(layers, nameof(layers)).Select(layer => Required(layer, nameof(layers)))];

    /// <summary>Optional, one for each cell: numbers of any type that a layer can have, 0 or more.</summary>
    public ArrayRef Weights { get; set; }

    internal long CellCount =>
        Layers.Count == 0 ? 0 : ((ArrayView)Layers[0].Values).Count / Math.Max(Layers[0].Bands, 1);

    /// <summary>A stack of one layer.</summary>
    public static implicit operator LayerStack(Layer layer) => new(layer);

    internal LayerStack Copy() => new([.. Layers.Select(layer => layer.Copy())]) { Weights = Weights };

    internal unsafe heddle_stack ToNative(in CallScope scope)
    {
        var native = Sized<heddle_stack>();
        heddle_layer* all = scope.Allocate<heddle_layer>(Layers.Count);
        native.layers = (heddle_layer**)scope.Allocate<IntPtr>(Layers.Count);
        native.layer_count = (ulong)Layers.Count;
        for (int index = 0; index < Layers.Count; index++)
        {
            all[index] = Layers[index].ToNative(scope);
            native.layers[index] = all + index;
        }
        native.weights = ArrayView.ToNative(scope, Weights.Target);
        return native;
    }
}
