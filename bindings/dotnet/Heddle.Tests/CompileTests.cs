namespace Heddle.Tests;

internal static class CompileTests
{
    [Test]
    public static void KernelsOfEveryKindAreFoundAndCached(Device device)
    {
        const string source = """
            #include <stdint.h>
            #include <math.h>
            #include <stdio.h>
            __global__ void plain(uint32_t* out) { *out = FLT_MAX < INFINITY; }
            extern "C" __global__ void flat(uint32_t* out) { *out = 2; }
            namespace image { __global__ void blur(uint32_t* out) { *out = 3; } }
            template <int N> __global__ void fixed(uint32_t* out) { *out = N; }
            """;
        var options = new CompileOptions { Instances = { "fixed<4>" } };
        device.Compile(source, options).Dispose();
        using KernelModule module = device.Compile(source, options);
        True(module.IsFromCache && !module.IsChecked && module.Fingerprint.Length > 0);
        Equal(4, module.Kernels().Count);
        uint[] seen = [0];
        uint expected = 1;
        foreach (string name in new[] { "plain", "flat", "image::blur", "fixed<4>" })
        {
            module.Kernel(name).Launch(One, seen);
            Equal(expected++, seen[0]);
        }
        Fails(Status.NotFound, () => module.Kernel("plian"), "plian", "plain", "image::blur");
    }

    [Test]
    public static void AKernelDescribesItself(Device device)
    {
        using Kernel saxpy = device.Kernel("saxpy");
        Equal(("saxpy", device.IsGpu ? "" : "vector"), (saxpy.Name, saxpy.Path));
        Equal(new KernelParameter("x", "const float*", ElementType.Float32, 4, 1, true, true), saxpy.Parameters[1]);
    }

    [Test]
    public static void VariablesAreBuffers(Device device)
    {
        using KernelModule module = device.Compile(Source);
        module.Variable("weights").Upload(new[] { 1, 2, 3, 4 });
        module.Kernel("weigh").Launch(One);
        using DeviceBuffer<int> total = module.Variable<int>("total");
        Sequence([41], total.ToArray());
        Equal(device.Id, total.Queue.Device.Id);
        Refused(() => module.Variable<float>("total").ToArray(), "int32", "float32");
        Fails(Status.NotFound, () => module.Variable("nothing"), "nothing");
    }

    [Test]
    public static void AnErrorHasTheUsersLineAndTheLog(Device device)
    {
        var options = new CompileOptions { Name = "größe.cu" };
        var thrown = Throws<CompileException>(() => device.Compile("\n__global__ void f() { widht = 1; }", options));
        Equal(Status.Compile, thrown.Status);
        Mentions(thrown.Message, device.IsGpu ? "größe.cu(2)" : "größe.cu:2");
        Mentions(thrown.Log, "widht");
    }

    [Test]
    public static void AnEditedHeaderOrOptionMissesTheCache(Device device)
    {
        using var scratch = new Scratch();
        string path = scratch.Write("main.cu", "\uFEFF#include <värde.h>\r\n__global__ void f(int* out) { *out = A + B; }\r\n");
        (bool, int) Run(string define)
        {
            var options = new CompileOptions { Defines = { define }, IncludeFolders = { scratch.Folder } };
            using KernelModule module = device.CompileFile(path, options);
            int[] seen = [0];
            module.Kernel("f").Launch(One, seen);
            return (module.IsFromCache, seen[0]);
        }
        // The cache may be older than this run.
        string fresh = $"// {Guid.NewGuid()}\n";
        scratch.Write("värde.h", fresh + "#define A 10");
        Equal((false, 11), Run("B=1"));
        Equal((true, 11), Run("B=1"));
        Equal((false, 12), Run("B=2"));
        scratch.Write("värde.h", fresh + "#define A 20");
        Equal((false, 22), Run("B=2"));
        Fails(Status.NotFound, () => device.CompileFile(scratch["absent.cu"]), "Zoë's 数据");
    }

    [Test]
    public static void TextThatCWouldMisreadIsRefused()
    {
        using Device cpu = Device.Cpu();
        Refused(() => cpu.Compile("// \0 rest"), "NUL", "3");
        Refused(() => cpu.Compile("", new CompileOptions { Defines = { "A=\uD800" } }), "surrogate");
        Refused(() => Device.Open("cpu\0gpu"), "NUL");
        Refused(() => cpu.Compile("", new CompileOptions { Flags = { null! } }));
        Throws<ArgumentNullException>(() => cpu.Compile(null!));
    }

    [Test]
    public static void CodeForAnArchitectureIsOnlyInspected()
    {
        using KernelModule module = KernelModule.CompileFor("sm_90", Source);
        Equal("sm_90", module.Architecture);
        Equal("set(int* place, int value)", module.Kernel("set").Signature);
        Refused(() => module.Kernel("set").Enqueue(One, new int[1], 1), "architecture");
    }

    [Test]
    public static void CheckedModeFindsABadAccess()
    {
        using KernelModule module = Device.OpenForChecking("cpu")
            .Compile("__global__ void f(int* out) { out[4] = 1; }", new CompileOptions { Check = true });
        True(module.IsChecked);
        Fails(Status.Fault, () => module.Kernel("f").Launch(One, new int[4]), "out");
        Fails(Status.Fault, () => Device.Cpu().Kernel("insist").Launch(One, 0), "number > 0");
        ExpectSaxpyWorks(Device.Cpu());
    }
}
