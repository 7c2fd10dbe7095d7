namespace Heddle.Interop;

/// <summary>Takes back every callback before the runtime ends, since native threads may outlive it.</summary>
internal static unsafe class Shutdown
{
    // A frame that is stuck, or that is itself ending the process, must not hold up the exit for ever.
    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(2);

    public static bool HasBegun { get; private set; }

    public static void Watch()
    {
        AppDomain.CurrentDomain.ProcessExit += Begin;
        AppDomain.CurrentDomain.DomainUnload += Begin;
    }

    private static void Begin(object? sender, EventArgs arguments)
    {
        HasBegun = true;
        Library.EndNotices();
        ScenariosHandle.StopAll(Patience);
        Selector.EndUse();
    }
}
