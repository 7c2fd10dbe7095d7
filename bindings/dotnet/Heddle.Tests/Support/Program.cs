using System.Diagnostics;
using System.Globalization;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Xml.Linq;

namespace Heddle.Tests;

/// <summary>A public static method that is a test. One that takes a Device runs on the CPU and on the GPU.</summary>
[AttributeUsage(AttributeTargets.Method)]
internal sealed class TestAttribute : Attribute
{
    /// <summary>It takes seconds or gigabytes, so <c>--quick</c> leaves it out.</summary>
    public bool Large { get; set; }
}

/// <summary>Heddle.Tests.dll [--collect] [--quick] [--report JUNIT.xml] [FILTER]</summary>
internal static class Program
{
    private static int Main(string[] arguments)
    {
        CultureInfo.DefaultThreadCurrentCulture = CultureInfo.CurrentCulture = DecimalCommaCulture();
        if (arguments.FirstOrDefault() == Child.Option)
        {
            Child.Enter(arguments);
            return 0;
        }
        var rest = arguments.ToList();
        bool collects = rest.Remove("--collect");
        bool isQuick = rest.Remove("--quick");
        string? report = TakeValue(rest, "--report");
        string filter = rest.FirstOrDefault() ?? "";
        string run = $"{Target} on {RuntimeInformation.FrameworkDescription}{(collects ? ", collecting" : "")}";
        if (collects)
        {
            Heap.KeepCompacting();
        }
        XElement[] results = [.. Cases(isQuick).Where(one => one.Name.Contains(filter)).Select(one => Run(run, one))];
        if (report is not null)
        {
            Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(report))!);
            new XElement("testsuite", new XAttribute("name", run), results).Save(report);
        }
        int failed = results.Count(result => result.Element("failure") is not null);
        int skipped = results.Count(result => result.Element("skipped") is not null);
        Console.WriteLine($"{run}: {results.Length - failed - skipped} passed, {failed} failed, {skipped} skipped");
        return failed == 0 ? 0 : 1;
    }

#if NET
    private static string Target => "net8.0";
#else
    private static string Target => "netstandard2.0";
#endif

    /// <summary>Every test runs under it. It is made here, since a bare machine has no ICU.</summary>
    private static CultureInfo DecimalCommaCulture()
    {
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        culture.NumberFormat.NumberGroupSeparator = ".";
        culture.NumberFormat.NegativeSign = "\u2212";
        return culture;
    }

    private static string? TakeValue(List<string> arguments, string option)
    {
        int index = arguments.IndexOf(option);
        if (index < 0)
        {
            return null;
        }
        string value = arguments[index + 1];
        arguments.RemoveRange(index, 2);
        return value;
    }

    private static IEnumerable<(string Name, Action Body)> Cases(bool isQuick)
    {
        foreach (MethodInfo method in typeof(Program).Assembly.GetTypes().SelectMany(type => type.GetMethods()))
        {
            if (method.GetCustomAttribute<TestAttribute>() is not { } test || (test.Large && isQuick))
            {
                continue;
            }
            string name = $"{method.DeclaringType!.Name}.{method.Name}";
            if (method.GetParameters().Length == 0)
            {
                yield return (name, () => Invoke(method));
                continue;
            }
            yield return (name + "/cpu", () => Invoke(method, Device.Cpu()));
            yield return (name + "/gpu", () => Invoke(method, NeedGpu()));
        }
    }

    private static void Invoke(MethodInfo method, params object[] arguments) =>
        (method.Invoke(null, arguments) as Task)?.GetAwaiter().GetResult();

    private static XElement Run(string run, (string Name, Action Body) test)
    {
        var result = new XElement("testcase", new XAttribute("classname", run), new XAttribute("name", test.Name));
        var clock = Stopwatch.StartNew();
        try
        {
            test.Body();
        }
        catch (Exception thrown)
        {
            Exception cause = thrown is TargetInvocationException { InnerException: { } inner } ? inner : thrown;
            result.Add(new XElement(cause is SkipException ? "skipped" : "failure", new XAttribute("message", cause.Message)));
            if (cause is not SkipException)
            {
                Console.WriteLine($"FAILED {test.Name}: {cause}");
            }
        }
        result.SetAttributeValue("time", clock.Elapsed.TotalSeconds);
        return result;
    }
}
