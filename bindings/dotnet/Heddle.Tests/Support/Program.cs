using System.Diagnostics;
using System.Globalization;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Xml;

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
        if (arguments.FirstOrDefault() == Surface.Option)
        {
            Surface.Print();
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
        Result[] results = [.. Cases(isQuick).Where(one => one.Name.Contains(filter)).Select(Run)];
        if (report is not null)
        {
            WriteReport(report, run, results);
        }
        int skipped = results.Count(result => result.Cause is SkipException);
        int failed = results.Count(result => result.Cause is not null) - skipped;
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

    private static Result Run((string Name, Action Body) test)
    {
        Exception? cause = null;
        var clock = Stopwatch.StartNew();
        try
        {
            test.Body();
        }
        catch (Exception thrown)
        {
            cause = thrown is TargetInvocationException { InnerException: { } inner } ? inner : thrown;
            if (cause is not SkipException)
            {
                Console.WriteLine($"FAILED {test.Name}: {cause}");
            }
        }
        return new(test.Name, clock.Elapsed.TotalSeconds, cause);
    }

    // Debian's mono-runtime has no System.Xml.Linq.
    private static void WriteReport(string path, string run, Result[] results)
    {
        Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(path))!);
        using var xml = XmlWriter.Create(path, new XmlWriterSettings { Indent = true });
        xml.WriteStartElement("testsuite");
        xml.WriteAttributeString("name", run);
        foreach (Result result in results)
        {
            xml.WriteStartElement("testcase");
            xml.WriteAttributeString("classname", run);
            xml.WriteAttributeString("name", result.Name);
            xml.WriteAttributeString("time", XmlConvert.ToString(result.Seconds));
            if (result.Cause is not null)
            {
                xml.WriteStartElement(result.Cause is SkipException ? "skipped" : "failure");
                xml.WriteAttributeString("message", result.Cause.Message);
                xml.WriteEndElement();
            }
            xml.WriteEndElement();
        }
        xml.WriteEndElement();
    }

    private record struct Result(string Name, double Seconds, Exception? Cause);
}
