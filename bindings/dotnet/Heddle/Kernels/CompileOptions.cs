namespace Heddle;

/// <summary>How a source is compiled.</summary>
public sealed class CompileOptions
{
    /// <summary>What messages call a source that is given as a string.</summary>
    public string? Name { get; set; }

    /// <summary>Macros: "NAME" or "NAME=VALUE".</summary>
    public IList<string> Defines { get; set; } = [];

    /// <summary>Where headers are looked for.</summary>
    public IList<string> IncludeFolders { get; set; } = [];

    /// <summary>Template kernels to compile at once, such as "scale&lt;float&gt;".</summary>
    public IList<string> Instances { get; set; } = [];

    /// <summary>For the compiler, such as "--use_fast_math".</summary>
    public IList<string> Flags { get; set; } = [];

    /// <summary>On the CPU, makes a launch fail at a bad access, a race, a divergent barrier or a division by zero.</summary>
    public bool Check { get; set; }

    internal CompileOptions Copy()
    {
        var copy = (CompileOptions)MemberwiseClone();
        copy.Defines = [.. Defines ?? []];
        copy.IncludeFolders = [.. IncludeFolders ?? []];
        copy.Instances = [.. Instances ?? []];
        copy.Flags = [.. Flags ?? []];
        return copy;
    }

    internal static unsafe heddle_compile_options ToNative(in CallScope scope, CompileOptions? options)
    {
        var native = Sized<heddle_compile_options>();
        if (options is not null)
        {
            native.name = scope.Text(options.Name);
            native.defines = scope.Texts(options.Defines, out native.define_count);
            native.include_folders = scope.Texts(options.IncludeFolders, out native.include_folder_count);
            native.instances = scope.Texts(options.Instances, out native.instance_count);
            native.flags = scope.Texts(options.Flags, out native.flag_count);
            native.check = Flag(options.Check);
        }
        return native;
    }
}
