#if NET
using System.Globalization;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Heddle.Tests;

/// <summary>Holds the binding against heddle.h. Only .NET 8 can reflect on a function pointer's type.</summary>
internal static class AbiTests
{
    private static readonly string Text = File.ReadAllText(Path.Combine(AppContext.BaseDirectory, "heddle.h"));

    /// <summary>Each enum's typedef, if it has one, and what its values begin with.</summary>
    private static readonly (string Enum, string? Typedef, string Prefix)[] Enums =
    [
        ("Status", "heddle_status", "HEDDLE_ERROR_"),
        ("ElementType", "heddle_type", "HEDDLE_TYPE_"),
        ("DeviceKind", "heddle_device_kind", "HEDDLE_DEVICE_"),
        ("Reduction", "heddle_reduction", "HEDDLE_REDUCE_"),
        ("KMeansMethod", "heddle_kmeans_method", "HEDDLE_KMEANS_"),
        ("KMeansStart", "heddle_kmeans_start", "HEDDLE_START_"),
        ("BandLayout", "heddle_layout", "HEDDLE_LAYOUT_"),
        ("Policy", "heddle_policy", "HEDDLE_POLICY_"),
        ("PlanMode", "heddle_plan_mode", "HEDDLE_PLAN_"),
        ("ChoiceOrigin", "heddle_choice_origin", "HEDDLE_CHOICE_"),
        ("MergeRule", "heddle_merge_rule", "HEDDLE_MERGE_"),
        ("TraceKind", "heddle_trace_kind", "HEDDLE_TRACE_"),
        ("Interop.ValueKind", "heddle_value_kind", "HEDDLE_VALUE_"),
        ("Interop.ArrayFlags", null, "HEDDLE_ARRAY_"),
        ("Interop.LaunchFlags", null, "HEDDLE_LAUNCH_"),
    ];

    private static readonly Dictionary<Type, string> Primitives = new()
    {
        [typeof(void)] = "void",
        [typeof(byte)] = "char",
        [typeof(int)] = "int32_t",
        [typeof(uint)] = "uint32_t",
        [typeof(long)] = "int64_t",
        [typeof(ulong)] = "uint64_t",
        [typeof(double)] = "double",
        [typeof(IntPtr)] = "callback",
    };

    [Test]
    public static void TheBindingAgreesWithTheHeader() => Sequence([], Differences(Text));

    [Test]
    public static void EachKindOfDriftIsNoticed()
    {
        (string From, string To, string Named)[] edits =
        [
            ("HEDDLE_API void heddle_text_release", "HEDDLE_API void heddle_new(void);\nHEDDLE_API void heddle_text_release", "heddle_new"),
            ("heddle_size_class(uint64_t n)", "heddle_size_class(uint32_t n)", "heddle_size_class"),
            ("const char* stage, double done", "double done, const char* stage", "heddle_progress_callback"),
            ("double watts;", "double watts;\n    double volts;", "heddle_load"),
            ("uint32_t max_grid[3];", "uint32_t max_grid[4];", "heddle_device_info"),
            ("HEDDLE_PLAN_PREFER = 3", "HEDDLE_PLAN_PREFER = 4", "PLANPREFER"),
            ("HEDDLE_DEVICE_GPU = 2", "HEDDLE_DEVICE_GPU = 2, HEDDLE_DEVICE_NPU = 3", "DEVICENPU"),
        ];
        foreach ((string from, string to, string named) in edits)
        {
            Mentions(string.Join("\n", Differences(Text.Replace(from, to))), named);
        }
    }

    [Test]
    public static void EveryImportIsCalled()
    {
        const BindingFlags all = (BindingFlags)(-1);
        byte[][] bodies =
        [
            .. typeof(Library).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods(all).Concat<MethodBase>(type.GetConstructors(all)))
                .Where(method => method.Module == typeof(Library).Module)
                .Select(method => method.GetMethodBody()?.GetILAsByteArray() ?? []),
        ];
        const byte loadField = 0x7B;
        bool IsLoaded(FieldInfo field) =>
            bodies.Any(body => body.AsSpan().IndexOf([loadField, .. BitConverter.GetBytes(field.MetadataToken)]) >= 0);
        Sequence([], Find("Interop.Imports").GetFields().Where(field => !IsLoaded(field)).Select(field => field.Name));
    }

    private static string[] Differences(string text)
    {
        var header = new Header(text);
        Equal(header.ExportCount, header.Functions.Count);
        string[] declared = [.. Declared(header)], bound = [.. Bound()];
        return [.. declared.Except(bound).Select(line => "only in C: " + line), .. bound.Except(declared).Select(line => "only in C#: " + line)];
    }

    private static IEnumerable<string> Declared(Header header)
    {
        static string Spell(string type) => type.EndsWith("_callback", StringComparison.Ordinal) ? "callback" : type;
        foreach ((string name, string[] types) in header.Functions.Concat(header.Callbacks))
        {
            yield return $"{name}({string.Join(", ", types.Select(Spell))})";
        }
        foreach (string name in header.Handles)
        {
            yield return $"{name} {{}}";
        }
        Dictionary<string, Declaration[]> structs = header.Structs;
        foreach (string name in structs.Keys)
        {
            (int size, _, int[] offsets) = LayOut(name, structs);
            var members = structs[name].Select((one, index) => $"{Spell(one.Type)} {one.Name}[{one.Length}] at {offsets[index]}");
            yield return $"{name} {{{string.Join("; ", members)}}} of {size}";
        }
        foreach ((string name, string value) in header.Constants)
        {
            yield return Constant(name, value);
        }
    }

    /// <summary>As every 64-bit C compiler does: each member at a multiple of its alignment.</summary>
    private static (int Size, int Alignment, int[] Offsets) LayOut(string type, Dictionary<string, Declaration[]> structs)
    {
        if (!structs.TryGetValue(type, out Declaration[]? members))
        {
            int bytes = type.EndsWith("32_t", StringComparison.Ordinal) || Enums.Any(known => known.Typedef == type) ? 4 : 8;
            return (bytes, bytes, []);
        }
        static int RoundUp(int number, int step) => (number + step - 1) / step * step;
        var offsets = new int[members.Length];
        (int end, int widest) = (0, 1);
        for (int index = 0; index < members.Length; index++)
        {
            (int size, int alignment, _) = LayOut(members[index].Type, structs);
            offsets[index] = index > 0 && members[index - 1].IsInUnion ? offsets[index - 1] : RoundUp(end, alignment);
            end = Math.Max(end, offsets[index] + (size * members[index].Length));
            widest = Math.Max(widest, alignment);
        }
        return (RoundUp(end, widest), widest, offsets);
    }

    private static IEnumerable<string> Bound()
    {
        static string Function(string name, IEnumerable<Type> parameters, Type result) =>
            $"{name}({string.Join(", ", parameters.Append(result).Select(Spell))})";
        foreach (FieldInfo import in Find("Interop.Imports").GetFields())
        {
            Type type = import.FieldType;
            yield return Function(import.Name, type.GetFunctionPointerParameterTypes(), type.GetFunctionPointerReturnType());
        }
        foreach (Type type in typeof(Library).Assembly.GetTypes().Where(type => type.Name.StartsWith("heddle_", StringComparison.Ordinal)))
        {
            yield return type.GetMethod("Invoke") is { } callback
                ? Function(type.Name, callback.GetParameters().Select(one => one.ParameterType), callback.ReturnType)
                : type.GetFields().Length == 0
                ? $"{type.Name} {{}}"
                : $"{type.Name} {{{string.Join("; ", type.GetFields().Select(Member))}}} of {Marshal.SizeOf(type)}";
        }
        foreach ((string name, _, string prefix) in Enums)
        {
            foreach (Enum value in Enum.GetValues(Find(name)))
            {
                yield return Constant(value is Status.Ok ? "HEDDLE_OK" : prefix + value, value.ToString("D"));
            }
        }
        yield return Constant("HEDDLE_ABI_VERSION", Find("Interop.Loader").GetField("AbiVersion")!.GetValue(null)!);
        yield return Constant("HEDDLE_KMEANS_DEFAULT_ITERATIONS", KMeansOptions.DefaultIterations);
        yield return Constant("HEDDLE_KMEANS_MAX_BANDS", KMeansOptions.MaxBands);
        yield return Constant("HEDDLE_KMEANS_MAX_CLUSTERS", KMeansOptions.MaxClusters);
        yield return Constant("HEDDLE_TRIAL_FRAME", unchecked((ulong)Frame.TrialNumber));
    }

    private static string Member(FieldInfo field)
    {
        FixedBufferAttribute? array = field.GetCustomAttribute<FixedBufferAttribute>();
        return $"{Spell(array?.ElementType ?? field.FieldType)} {field.Name}[{array?.Length ?? 1}] " +
            $"at {Marshal.OffsetOf(field.DeclaringType!, field.Name)}";
    }

    private static string Spell(Type type) =>
        type.IsPointer ? Spell(type.GetElementType()!) + "*"
        : type.IsEnum ? Enums.Single(known => Find(known.Enum) == type).Typedef ?? Spell(Enum.GetUnderlyingType(type))
        : Primitives.GetValueOrDefault(type, type.Name);

    private static string Constant(string name, object value) => string.Create(
        CultureInfo.InvariantCulture,
        $"{name.Replace("_", "").ToUpperInvariant()} = {(value is "UINT64_MAX" ? ulong.MaxValue : value)}");

    private static Type Find(string name) => typeof(Library).Assembly.GetType("Heddle." + name, throwOnError: true)!;
}
#endif
