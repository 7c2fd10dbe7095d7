namespace Heddle;

/// <summary>The state behind the feed callback of one fit.</summary>
internal sealed unsafe class FeedRunner(Action<Feed> addAll)
{
    public static readonly IntPtr Callback =
        Callbacks.Export<heddle_feed_callback>((user, feed) => Callbacks.State<FeedRunner>(user).Run(feed));

    private bool hasThrown;

    /// <summary>The library tells of a chunk that it refused, but what the callback then threw may say more.</summary>
    public void Check(Status status) => Native.Check(hasThrown ? Status.Cancelled : status);

    private int Run(heddle_feed* native)
    {
        try
        {
            Feed.Lend(native, addAll);
            return 0;
        }
        catch (Exception exception)
        {
            hasThrown = true;
            return Callbacks.Cancel(exception);
        }
    }
}
