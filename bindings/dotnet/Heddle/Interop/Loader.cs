using System.Reflection;
using System.Runtime.InteropServices;

namespace Heddle.Interop;

/// <summary>Finds the native library, and binds <see cref="Imports"/> to it.</summary>
internal static unsafe class Loader
{
    public const int AbiVersion = 1;
    private const string Variable = "HEDDLE_LIBRARY";

    private static string SystemName => SharedLibrary.IsWindows ? "libheddle.dll" : $"libheddle.so.{AbiVersion}";

    // In a folder with Heddle.dll, Windows has no room for a heddle.dll.
    private static string[] FileNames => [SystemName, SharedLibrary.IsWindows ? "heddle.dll" : "libheddle.so"];

    private static string RuntimeIdentifier =>
        (SharedLibrary.IsWindows ? "win-" : "linux-") +
        (RuntimeInformation.ProcessArchitecture == Architecture.Arm64 ? "arm64" : "x64");

    public static Imports Load(out string path)
    {
        if (!Environment.Is64BitProcess)
        {
            throw new HeddleException(
                Status.Unsupported, "Heddle needs a 64-bit process, but this one has 32 bits. Turn off Prefer32Bit.");
        }
        if (!SharedLibrary.IsWindows && !RuntimeInformation.IsOSPlatform(OSPlatform.Linux))
        {
            throw new HeddleException(
                Status.Unsupported, $"Heddle needs Linux or Windows, but this is {RuntimeInformation.OSDescription}.");
        }
        string? named = Environment.GetEnvironmentVariable(Variable);
        bool isNamed = !string.IsNullOrEmpty(named);
        var tried = new List<string>();
        foreach (string place in isNamed ? [Path.GetFullPath(named!)] : Places().Distinct())
        {
            if (TryBind(place, out Imports imports) is not string problem)
            {
                path = place;
                return imports;
            }
            tried.Add($"\n  {place}: {problem}");
        }
        string remedy = isNamed
            ? $"Correct {Variable}, or unset it."
            : $"Ship the package's folder runtimes/{RuntimeIdentifier} with the program, or set {Variable} to the file.";
        throw new HeddleException(
            Status.NotFound, $"Cannot load Heddle's native library. Tried:{string.Concat(tried)}\n{remedy}");
    }

    /// <summary>Gives null, or why the file will not do.</summary>
    private static string? TryBind(string path, out Imports imports)
    {
        imports = default;
        if (Path.IsPathRooted(path) && !File.Exists(path))
        {
            return "no such file";
        }
        IntPtr library = SharedLibrary.Open(path, out string problem);
        if (library == IntPtr.Zero)
        {
            return problem;
        }
        fixed (void* first = &imports.heddle_version)
        {
            // The fields lie side by side in the order of their declarations, which is that of their tokens.
            var slot = (IntPtr*)first;
            foreach (FieldInfo field in typeof(Imports).GetFields().OrderBy(field => field.MetadataToken))
            {
                IntPtr function = *slot++ = SharedLibrary.Find(library, field.Name);
                if (function == IntPtr.Zero)
                {
                    return $"it lacks {field.Name}, so it is an older Heddle or another library";
                }
            }
        }
        return null;
    }

    private static IEnumerable<string> Places() =>
        Folders().SelectMany(_ => FileNames, (folder, name) => Path.GetFullPath(Path.Combine(folder, name)))
            .Append(SystemName);

    private static IEnumerable<string> Folders()
    {
        // The assembly has no location in a single-file program.
        string location = typeof(Loader).Assembly.Location;
        string? own = location.Length == 0 ? null : Path.GetDirectoryName(location);
        foreach (string? folder in new[] { own, AppContext.BaseDirectory })
        {
            if (!string.IsNullOrEmpty(folder))
            {
                yield return Path.Combine(folder, "runtimes", RuntimeIdentifier, "native");
                yield return folder!;
            }
        }
        // Where .NET's host has found the native files of the program's packages.
        string packages = AppDomain.CurrentDomain.GetData("NATIVE_DLL_SEARCH_DIRECTORIES") as string ?? "";
        foreach (string folder in packages.Split(Path.PathSeparator).Where(folder => folder.Length != 0))
        {
            yield return folder;
        }
    }
}
