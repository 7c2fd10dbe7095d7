namespace Heddle;

/// <summary>Where a built-in ran.</summary>
/// <param name="Device">"cpu" or "gpu:N".</param>
/// <param name="Reason">Why there.</param>
/// <param name="Candidate">The implementation that ran.</param>
/// <param name="Units">The SMs or threads that it had.</param>
public sealed record Placement(string Device, string Reason, string Candidate, int Units)
{
    internal static unsafe Placement Read(in heddle_placement placement) => new(
        Utf8.Decode(placement.device), Utf8.Decode(placement.reason), Utf8.Decode(placement.candidate),
        (int)placement.units);
}
