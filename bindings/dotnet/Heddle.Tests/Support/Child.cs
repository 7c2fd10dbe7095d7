using System.Diagnostics;
using System.Reflection;

namespace Heddle.Tests;

/// <summary>Runs a static method in a new process of this program, for what a process meets only once.</summary>
internal sealed class Child(Action body)
{
    public const string Option = "--child";

    /// <summary>A null value unsets the variable.</summary>
    public Dictionary<string, string?> Variables { get; } = [];

    public string Assembly { get; set; } = typeof(Child).Assembly.Location;

    /// <summary>One with a GPU: the machine's, else the stand-in driver of a development build.</summary>
    public static Child WithGpu(Action body) => Library.HasGpu ? new(body) : WithStandIn(body);

    public static Child WithStandIn(Action body)
    {
        string standIn = Path.Combine(Path.GetDirectoryName(Library.Path)!, "stand-in-driver");
        return Directory.Exists(standIn)
            ? new(body) { Variables = { ["LD_LIBRARY_PATH"] = standIn } }
            : throw new SkipException("the stand-in driver");
    }

    public static void Enter(string[] arguments) =>
        Type.GetType(arguments[1])!.GetMethod(arguments[2], BindingFlags.Static | BindingFlags.NonPublic)!.Invoke(null, null);

    /// <summary>Expects it to end with status 0, and to print nothing.</summary>
    public void Run()
    {
        using var self = Process.GetCurrentProcess();
        var start = new ProcessStartInfo(
            self.MainModule!.FileName, $"\"{Assembly}\" {Option} {body.Method.DeclaringType!.FullName} {body.Method.Name}")
        {
            UseShellExecute = false,
            RedirectStandardOutput = true,
            RedirectStandardError = true,
        };
        foreach (KeyValuePair<string, string?> variable in Variables)
        {
            start.Environment.Remove(variable.Key);
            if (variable.Value is not null)
            {
                start.Environment[variable.Key] = variable.Value;
            }
        }
        using Process child = Process.Start(start)!;
        Task<string> output = child.StandardOutput.ReadToEndAsync();
        Task<string> errors = child.StandardError.ReadToEndAsync();
        if (!child.WaitForExit(120_000))
        {
            child.Kill();
            throw new ExpectationException("The child hung.");
        }
        string printed = output.Result + errors.Result;
        True(child.ExitCode == 0 && printed.Length == 0, $"a quiet end, but got status {child.ExitCode}: {printed}");
    }
}
