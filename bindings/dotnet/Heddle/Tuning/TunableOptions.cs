using System.Collections;
using System.Globalization;

namespace Heddle;

/// <summary>"block", a template argument of the kernel, or a macro; and the values to try for it.</summary>
public sealed class TunableParameter
{
    /// <summary>Values are numbers, text such as "16x16", or lists of those. The first makes the first candidate.</summary>
    public TunableParameter(string name, params object[] values)
    {
        Name = Required(name, nameof(name));
        Values = [.. Required(values, nameof(values)).SelectMany(Spell)];
    }

    /// <summary>As in the source.</summary>
    public string Name { get; }

    /// <summary>As the compiler gets them.</summary>
    public IReadOnlyList<string> Values { get; }

    private static IEnumerable<string> Spell(object? value) => value switch
    {
        string text => [text],
        IEnumerable list => list.Cast<object>().SelectMany(Spell),
        bool flag => [flag ? "true" : "false"],
        float real => [WithPoint(real.ToString("R", CultureInfo.InvariantCulture)) + "f"],
        double real => [WithPoint(real.ToString("R", CultureInfo.InvariantCulture))],
        decimal real => Spell((double)real),
        Enum member => Spell(Convert.ChangeType(member, member.GetTypeCode(), CultureInfo.InvariantCulture)),
        _ => [Convert.ToString(value, CultureInfo.InvariantCulture) ?? ""],
    };

    // As "2", 2.0 would make 1 / FACTOR a division of integers.
    private static string WithPoint(string real) => real.TrimStart('-').All(char.IsDigit) ? real + ".0" : real;
}

/// <summary>A kernel, and what may vary in it.</summary>
/// <remarks>Expressions are of whole numbers, parameters, block.x, block.y and block.z, with C's operators.</remarks>
public sealed class TunableOptions
{
    /// <summary>"saxpy", or "scale&lt;float, UNROLL&gt;".</summary>
    public string? Kernel { get; set; }

    /// <summary>Each combination of their values is a candidate.</summary>
    public IList<TunableParameter> Parameters { get; set; } = [];

    /// <summary>Expressions that a candidate must make true.</summary>
    public IList<string> Constraints { get; set; } = [];

    /// <summary>Up to three expressions, with commas between, in place of the launch's block.</summary>
    public string? Block { get; set; }

    /// <summary>Likewise, how much of <see cref="Grid.Cover"/>'s extent one block covers.</summary>
    public string? Tile { get; set; }

    /// <summary>An expression in place of the launch's dynamic shared memory.</summary>
    public string? SharedBytes { get; set; }

    /// <summary>Of the choice point. Null is the kernel's, with any defines.</summary>
    public string? Name { get; set; }

    /// <summary>As in <see cref="ChooseOptions.Tolerance"/>.</summary>
    public double? Tolerance { get; set; }

    /// <summary>Null is that of the extent that a launch covers, else of its longest array.</summary>
    public int? SizeClass { get; set; }

    /// <summary>How each candidate is compiled.</summary>
    public CompileOptions? Compile { get; set; }

    /// <summary>Null is the process's, as it is when the kernel is made.</summary>
    public Selector? Selector { get; set; }

    internal unsafe heddle_tunable_options ToNative(in CallScope scope)
    {
        var native = Sized<heddle_tunable_options>();
        native.kernel = scope.Text(Kernel);
        native.name = scope.Text(Name);
        TunableParameter[] parameters = [.. Parameters];
        native.parameters = scope.Allocate<heddle_tunable_parameter>(parameters.Length);
        foreach (TunableParameter parameter in parameters)
        {
            heddle_tunable_parameter* slot = native.parameters + native.parameter_count++;
            slot->name = scope.Text(parameter.Name);
            slot->values = scope.Texts(parameter.Values, out slot->value_count);
        }
        native.constraints = scope.Texts(Constraints, out native.constraint_count);
        native.block = scope.Text(Block);
        native.tile = scope.Text(Tile);
        native.shared_bytes = scope.Text(SharedBytes);
        native.compile = scope.Allocate<heddle_compile_options>(1);
        *native.compile = CompileOptions.ToNative(scope, Compile);
        native.selector = scope.Use(Selector?.Handle);
        native.tolerance = Tolerance ?? 0;
        native.has_tolerance = Flag(Tolerance.HasValue);
        native.size_class = Unsigned(SizeClass ?? 0, nameof(SizeClass));
        native.has_size_class = Flag(SizeClass.HasValue);
        return native;
    }
}
