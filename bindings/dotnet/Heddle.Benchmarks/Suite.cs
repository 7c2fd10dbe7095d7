using System.Diagnostics;

namespace Heddle.Benchmarks;

/// <summary>Gives the ratio of our time to the peer's, the target, and whether it is met.</summary>
internal delegate string Target(double ours, double peer);

/// <summary>Times contenders side by side, and prints rows as bench/support/bench.hpp does.</summary>
internal sealed class Suite(string filter)
{
    // The JIT optimises a method in steps, each after a delay.
    private static readonly TimeSpan WarmUp = TimeSpan.FromSeconds(0.6);

    /// <summary>A wrong result fails the program. A missed target does not, since times depend on the machine.</summary>
    public bool AllRight { get; private set; } = true;

    public static Target NoTarget => (ours, peer) => $"{peer / ours:F2}x its speed, no target";

    public static Target Speedup(double factor) => (ours, peer) =>
        $"{peer / ours:F2}x its speed, target at least {factor}x: {Verdict(peer >= factor * ours)}";

    public static Target TimeRatio(double factor) => (ours, peer) =>
        $"{ours / peer:F2}x its time, target at most {factor}x: {Verdict(ours <= factor * peer)}";

    public static Target Overhead(double seconds) => (ours, peer) =>
        $"{(ours - peer) * 1e6:+0.00;-0.00} us, target at most {seconds * 1e6:+0.00} us: {Verdict(ours - peer <= seconds)}";

    public static string Verdict(bool isMet) => isMet ? "met" : "NOT MET";

    /// <summary>Each contender's median for one call. They take turns, so that a slow spell hits all alike.</summary>
    /// <param name="contenders">What is timed.</param>
    /// <param name="samples">Of each.</param>
    /// <param name="calls">In each sample: many for work that is too short for the clock.</param>
    /// <param name="after">Runs after each sample, off the clock.</param>
    public static double[] MedianSeconds(Action[] contenders, int samples, int calls = 1, Action? after = null)
    {
        double[] Round() => [.. contenders.Select(contender => Seconds(contender, calls, after))];
        for (var clock = Stopwatch.StartNew(); clock.Elapsed < WarmUp;)
        {
            Round();
        }
        double[][] rounds = [.. Enumerable.Range(0, samples).Select(_ => Round())];
        return [.. contenders.Select((_, index) => rounds.Select(round => round[index]).Order().ElementAt(samples / 2))];
    }

    public static void Report(string work, double ours, string peer, double peers, Target target) =>
        Console.WriteLine($"{work,-48} heddle {Format(ours),10} | {peer} {Format(peers),10} | {target(ours, peers)}");

    public bool Wants(string work) => work.Contains(filter, StringComparison.Ordinal);

    public void Check(bool isRight, string work)
    {
        if (!isRight)
        {
            Console.WriteLine($"WRONG RESULT: {work}");
            AllRight = false;
        }
    }

    private static double Seconds(Action work, int calls, Action? after)
    {
        long start = Stopwatch.GetTimestamp();
        for (int call = 0; call < calls; call++)
        {
            work();
        }
        long ticks = Stopwatch.GetTimestamp() - start;
        after?.Invoke();
        return (double)ticks / Stopwatch.Frequency / calls;
    }

    private static string Format(double seconds) =>
        seconds >= 1 ? $"{seconds:F2} s" : seconds >= 1e-3 ? $"{seconds * 1e3:F2} ms" : $"{seconds * 1e6:F2} us";
}
