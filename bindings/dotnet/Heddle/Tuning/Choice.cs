namespace Heddle;

/// <summary>How a choice was made.</summary>
public enum ChoiceOrigin
{
    /// <summary>By a rule, or by the program.</summary>
    Untimed = 1,
    /// <summary>By trials.</summary>
    Timed = 2,
    /// <summary>From a plan.</summary>
    Replayed = 3,
}

/// <summary>A candidate that was timed or dropped.</summary>
/// <param name="Candidate">Which.</param>
/// <param name="Values">Of a tunable kernel's parameters, in their order.</param>
/// <param name="Milliseconds">Its median time, or null if it was dropped.</param>
/// <param name="Samples">How often it was timed.</param>
/// <param name="Dropped">Why it cannot be chosen, or null if it can.</param>
public sealed record Trial(
    Candidate Candidate, IReadOnlyList<string> Values, double? Milliseconds, int Samples, string? Dropped);

/// <summary>What was chosen at a choice point.</summary>
/// <param name="Point">Where.</param>
/// <param name="Candidate">What.</param>
/// <param name="Index">Its place among all that were offered.</param>
/// <param name="CandidateCount">How many were offered.</param>
/// <param name="Values">Of a tunable kernel's parameters, in their order.</param>
/// <param name="Origin">How it was chosen.</param>
/// <param name="Milliseconds">Its median time, or null if it was not timed.</param>
/// <param name="TuningSeconds">The time that the choice took.</param>
/// <param name="Trials">In the order in which the candidates were offered.</param>
public sealed record Choice(
    ChoicePoint Point, Candidate Candidate, long Index, long CandidateCount, IReadOnlyList<string> Values,
    ChoiceOrigin Origin, double? Milliseconds, double TuningSeconds, IReadOnlyList<Trial> Trials)
{
    internal static unsafe Choice Take(heddle_choice* choice)
    {
        using var owner = new NativeHandle<heddle_choice>(choice, C->heddle_choice_release);
        return Read(choice);
    }

    internal static unsafe Choice Read(heddle_choice* choice)
    {
        var info = Sized<heddle_choice_info>();
        Check(C->heddle_choice_get_info(choice, &info));
        return new(
            ChoicePoint.Read(info.point), Candidate.Read(info.candidate), (long)info.index, (long)info.candidate_count,
            Utf8.Decode(info.values, info.value_count), info.origin, Known(info.milliseconds), info.tuning_seconds,
            ReadList(info.trial_count, index => ReadTrial(choice, index)));
    }

    private static unsafe Trial ReadTrial(heddle_choice* choice, ulong index)
    {
        var info = Sized<heddle_trial_info>();
        Check(C->heddle_choice_get_trial(choice, index, &info));
        string dropped = Utf8.Decode(info.dropped);
        return new(
            Candidate.Read(info.candidate), Utf8.Decode(info.values, info.value_count), Known(info.milliseconds),
            (int)info.samples, dropped.Length == 0 ? null : dropped);
    }
}
