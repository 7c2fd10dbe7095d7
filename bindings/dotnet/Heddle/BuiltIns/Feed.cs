namespace Heddle;

/// <summary>Takes the cells of one pass. Calls from several threads take turns.</summary>
/// <remarks>Once <see cref="Chunks.AddAll"/> has returned, each method throws ObjectDisposedException.</remarks>
public sealed unsafe class Feed
{
    private readonly object turn = new();
    private heddle_feed* native;

    private Feed(heddle_feed* native) => this.native = native;

    private heddle_feed* Live => native != null
        ? native
        : throw new ObjectDisposedException(
            nameof(Feed),
            "A feed works only until the callback that was given it returns. Add every chunk before then.");

    /// <summary>Adds the cells from that one on. It returns when the arrays may be reused.</summary>
    public void Add(LayerStack chunk, long firstCell)
    {
        using var scope = new CallScope();
        heddle_stack stack = Required(chunk, nameof(chunk)).ToNative(scope);
        lock (turn)
        {
            Check(C->heddle_feed_add(Live, &stack, Unsigned(firstCell, nameof(firstCell))));
        }
    }

    /// <summary>What another process needs to summarise its chunks. Only the same release reads it.</summary>
    /// <seealso cref="Compute.RunPass(byte[], LayerStack, long, DeviceQueue)"/>
    public byte[] Pass()
    {
        heddle_bytes* pass;
        lock (turn)
        {
            Check(C->heddle_feed_get_pass(Live, &pass));
        }
        return TakeBytes(pass);
    }

    /// <summary>Adds the cells that a summary of this pass stands for.</summary>
    public void AddSummary(byte[] summary)
    {
        using var scope = new CallScope();
        byte* bytes = scope.Pin(Required(summary, nameof(summary)));
        lock (turn)
        {
            Check(C->heddle_feed_add_summary(Live, bytes, (ulong)summary.Length));
        }
    }

    internal static void Lend(heddle_feed* native, Action<Feed> addAll)
    {
        var feed = new Feed(native);
        try
        {
            addAll(feed);
        }
        finally
        {
            lock (feed.turn)
            {
                feed.native = null;
            }
        }
    }
}
