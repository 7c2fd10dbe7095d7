namespace Heddle;

/// <summary>What kind of failure a <see cref="HeddleException"/> is.</summary>
public enum Status
{
    /// <summary>No failure.</summary>
    Ok = 0,
    /// <summary>The call itself is wrong, and nothing was done.</summary>
    Argument = 1,
    /// <summary>The device is absent, or cannot be used in this process.</summary>
    NoDevice = 2,
    /// <summary>The compiler for the device is absent or does not suit it.</summary>
    NoCompiler = 3,
    /// <summary>The source is wrong: see <see cref="HeddleException.Log"/>.</summary>
    Compile = 4,
    /// <summary>No such file, kernel or variable; or no native library.</summary>
    NotFound = 5,
    /// <summary>On the host or on the device.</summary>
    OutOfMemory = 6,
    /// <summary>The driver refused a call. The device is still usable.</summary>
    Device = 7,
    /// <summary>A kernel faulted. A GPU then needs a new process; the CPU does not.</summary>
    Fault = 8,
    /// <summary>No cell is valid.</summary>
    NoData = 9,
    /// <summary>A callback asked to stop.</summary>
    Cancelled = 10,
    /// <summary>This device cannot do that.</summary>
    Unsupported = 11,
    /// <summary>A fault in Heddle.</summary>
    Internal = 12,
    /// <summary>A plan cannot be read, written or followed.</summary>
    Plan = 13,
    /// <summary>No partition lets a workload hold its deadline.</summary>
    Deadline = 14,
    /// <summary>The system would not read or write a model or a trace.</summary>
    File = 15,
}

/// <summary>A failure of Heddle's, with the native library's message.</summary>
/// <param name="status">The kind of failure.</param>
/// <param name="message">What was attempted, what went wrong, and what to do.</param>
/// <param name="log">The compiler's output.</param>
public class HeddleException(Status status, string message, string log = "") : Exception(message)
{
    /// <summary>The kind of failure.</summary>
    public Status Status { get; } = status;

    /// <summary>The compiler's output. It is empty unless a compile failed.</summary>
    public string Log { get; } = log;
}

/// <summary>A kernel's source does not compile.</summary>
/// <param name="message">Which source, and what is wrong with it.</param>
/// <param name="log">The compiler's output.</param>
public sealed class CompileException(string message, string log) : HeddleException(Status.Compile, message, log);
