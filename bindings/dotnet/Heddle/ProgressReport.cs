namespace Heddle;

/// <summary>How far a long call has come.</summary>
/// <param name="Stage">What it is doing.</param>
/// <param name="Done">The share of that stage that is done, from 0 to 1.</param>
public readonly record struct ProgressReport(string Stage, double Done);
