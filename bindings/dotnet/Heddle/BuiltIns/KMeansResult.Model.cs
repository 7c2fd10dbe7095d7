namespace Heddle;

public sealed unsafe partial class KMeansResult
{
    /// <summary>The clusters of a model that <see cref="ToJson"/> gave, in this release or an earlier one.</summary>
    public static KMeansResult FromJson(string json)
    {
        using var scope = new CallScope();
        heddle_clusters* clusters;
        Check(C->heddle_clusters_from_json(scope.Text(Required(json, nameof(json))), &clusters));
        return Take(clusters, default, default);
    }

    /// <summary>The clusters of a model that <see cref="Save"/> or the command wrote.</summary>
    public static KMeansResult Load(string path)
    {
        using var scope = new CallScope();
        heddle_clusters* clusters;
        Check(C->heddle_clusters_load(scope.Text(Required(path, nameof(path))), &clusters));
        return Take(clusters, default, default);
    }

    /// <summary>Of fits to the same cells with ascending k, the one whose k suits them best.</summary>
    /// <remarks>
    /// That is the peak of <see cref="CalinskiHarabasz"/>, or if that is the last, the fit after which
    /// <see cref="Explained"/> gains least.
    /// </remarks>
    public static KMeansResult Suggest(IEnumerable<KMeansResult> fits)
    {
        KMeansResult[] all = [.. Required(fits, nameof(fits))];
        using var scope = new CallScope();
        var handles = (heddle_clusters**)scope.Allocate<IntPtr>(all.Length);
        for (int index = 0; index < all.Length; index++)
        {
            handles[index] = scope.Use(Required(all[index], nameof(fits)).handle);
        }
        ulong best;
        Check(C->heddle_clusters_suggest(handles, (ulong)all.Length, &best));
        return all[best];
    }

    /// <summary>The model: the clusters as versioned JSON, with no labels.</summary>
    public string ToJson()
    {
        using var scope = new CallScope();
        heddle_text* json;
        Check(C->heddle_clusters_to_json(scope.Use(handle), &json));
        return TakeText(json);
    }

    /// <summary>Writes the model to a file. One that is there stays whole until the new one is.</summary>
    public void Save(string path)
    {
        using var scope = new CallScope();
        Check(C->heddle_clusters_save(scope.Use(handle), scope.Text(Required(path, nameof(path)))));
    }

    /// <summary>Refuses the fit's own names in another order, since bands are matched by their order.</summary>
    public void CheckBands(IReadOnlyList<string> names)
    {
        using var scope = new CallScope();
        byte** texts = scope.Texts(Required(names, nameof(names)), out ulong count);
        Check(C->heddle_clusters_check_bands(scope.Use(handle), texts, count));
    }

    /// <summary>Each cell's nearest centre, the first of equals, or -1 for no-data.</summary>
    public int[] Predict(LayerStack stack, DeviceQueue? on = null)
    {
        int[] labels = NewLabels(Required(stack, nameof(stack)).CellCount, "Pass an array or a buffer for them.");
        Predict(stack, labels, on);
        return labels;
    }

    /// <summary>Writes the labels to ints (-1 for no-data) or bytes (255), and tells where it ran.</summary>
    public Placement Predict(LayerStack stack, ArrayView labels, DeviceQueue? on = null)
    {
        using var scope = new CallScope();
        heddle_stack cells = Required(stack, nameof(stack)).ToNative(scope);
        var placement = Sized<heddle_placement>();
        fixed (byte* span = labels)
        {
            heddle_array room = labels.ToNative(scope, span);
            Check(C->heddle_clusters_predict(scope.Use(on?.Handle), scope.Use(handle), &cells, &room, &placement));
        }
        return Placement.Read(placement);
    }

    /// <summary>The labels, on the thread pool. The token cancels a call that has not begun.</summary>
    public Task<int[]> PredictAsync(
        LayerStack stack, DeviceQueue? on = null, CancellationToken cancellationToken = default)
    {
        stack = Required(stack, nameof(stack)).Copy();
        return Operation.Run(() => Predict(stack, on), null, cancellationToken);
    }
}
