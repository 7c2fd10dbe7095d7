using System.Diagnostics;

namespace DotWindow;

/// <summary>Runs the kernel in the editor.</summary>
internal static class KernelTrial
{
    private const int ValuesShown = 8;

    public static string FirstSource()
    {
        using var reader = new StreamReader(typeof(KernelTrial).Assembly.GetManifestResourceStream("multiply.cu")!);
        return reader.ReadToEnd();
    }

    /// <summary>Gives what to tell the user. A wrong source or signature is a <see cref="HeddleException"/>.</summary>
    public static string Run(Device device, string source, Vectors vectors)
    {
        // Checked, a slip in the editor gets a message. Unchecked on the CPU, it could end the program.
        var options = new CompileOptions { Name = "editor.cu", Check = !device.IsGpu };
        using KernelModule module = device.Compile(source, options);
        IReadOnlyList<Kernel> kernels = module.Kernels();
        if (kernels.Count == 0)
        {
            return "The source has no __global__ function.";
        }
        using Kernel kernel = kernels[0];
        var z = new float[vectors.Length];
        var clock = Stopwatch.StartNew();
        kernel.Launch(Grid.Cover(z.Length), vectors.X, vectors.Y, z, z.Length);
        double ms = clock.Elapsed.TotalMilliseconds;
        string how = module.IsChecked ? "in checked mode" : "with its copies";
        return $"{kernel.Name} on {device} took {ms:F1} ms {how}.\n" +
            $"z starts with {string.Join(" ", z.Take(ValuesShown))}, and its sum is {Compute.Sum(z):R}.";
    }
}
