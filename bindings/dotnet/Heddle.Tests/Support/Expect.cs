namespace Heddle.Tests;

internal sealed class SkipException(string need) : Exception($"needs {need}");

internal sealed class ExpectationException(string message) : Exception(message);

internal static class Expect
{
    public static Device NeedGpu() => Library.HasGpu ? Device.Gpu() : throw new SkipException("a GPU");

    public static void True(bool condition, string what = "true")
    {
        if (!condition)
        {
            throw new ExpectationException($"Expected {what}.");
        }
    }

    public static void Equal<T>(T expected, T actual) =>
        True(EqualityComparer<T>.Default.Equals(expected, actual), $"{expected}, but got {actual}");

    public static void Near(double expected, double actual, double tolerance) =>
        True(Math.Abs(expected - actual) <= tolerance, $"{expected} within {tolerance}, but got {actual}");

    public static void Sequence<T>(T[] expected, IEnumerable<T> actual) => True(
        expected.SequenceEqual(actual),
        $"[{string.Join("; ", expected.Take(40))}], but got [{string.Join("; ", actual.Take(40))}]");

    public static void Mentions(string text, params string[] parts)
    {
        foreach (string part in parts)
        {
            True(text.Contains(part), $"\"{part}\" in: {text}");
        }
    }

    public static T Throws<T>(Action call) where T : Exception
    {
        try
        {
            call();
        }
        catch (T thrown)
        {
            return thrown;
        }
        throw new ExpectationException($"Expected {typeof(T).Name}, but nothing was thrown.");
    }

    /// <summary>The very object, and not a copy or a wrapper.</summary>
    public static void Rethrows(Exception expected, Action call)
    {
        Exception thrown = Throws<Exception>(call);
        True(ReferenceEquals(expected, thrown), $"the callback's own exception, but got {thrown}");
    }

    public static HeddleException Fails(Status status, Action call, params string[] parts)
    {
        HeddleException thrown = Throws<HeddleException>(call);
        True(thrown.Status == status, $"{status}, but got {thrown.Status}: {thrown.Message}");
        Mentions(thrown.Message, parts);
        return thrown;
    }

    public static void Refused(Action call, params string[] parts) => Fails(Status.Argument, call, parts);

    public static void Cancelled(Task task)
    {
        Throws<OperationCanceledException>(() => task.GetAwaiter().GetResult());
        True(task.IsCanceled, "a cancelled task");
    }
}
