using System.Runtime.InteropServices;

namespace Heddle.Tests;

internal record struct Float4(float X, float Y, float Z, float W);

[StructLayout(LayoutKind.Explicit, Size = 32)]
internal struct Tagged
{
    [FieldOffset(0)] public byte Tag;
    [FieldOffset(16)] public Float4 Vector;
}

/// <summary>Reports on the calling thread, where Progress&lt;T&gt; would post.</summary>
internal sealed class Reporter(Action<ProgressReport> report) : IProgress<ProgressReport>
{
    public void Report(ProgressReport value) => report(value);
}

/// <summary>A temporary folder with an awkward name.</summary>
internal sealed class Scratch : IDisposable
{
    private readonly string root = Path.Combine(Path.GetTempPath(), "heddle-" + Path.GetRandomFileName());

    public Scratch() => Directory.CreateDirectory(Folder);

    public string Folder => Path.Combine(root, "Program Files", "Zoë's 数据");

    public string this[string name] => Path.Combine(Folder, name);

    public string Write(string name, string text)
    {
        File.WriteAllText(this[name], text);
        return this[name];
    }

    public void Dispose() => Directory.Delete(root, recursive: true);
}

internal static class Fixtures
{
    // The stand-in driver knows saxpy and set by these names.
    public const string Source = """
        struct Tagged { char tag; float4 vector; };
        __constant__ int weights[4];
        __device__ int total;
        extern "C" {
        __global__ void saxpy(float a, const float* x, float* y, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) y[i] += a * x[i];
        }
        __global__ void set(int* place, int value) { *place = value; }
        __global__ void echo(float f, int i, unsigned u, unsigned long long wide, bool flag, double* out) {
            out[0] = f; out[1] = i; out[2] = u; out[3] = double(wide % 1000); out[4] = flag;
        }
        __global__ void unpack(Tagged tagged, float4 vector, float* out) {
            out[0] = tagged.tag; out[1] = tagged.vector.x; out[2] = tagged.vector.w; out[3] = vector.w;
        }
        __global__ void retag(Tagged* all) { all[threadIdx.x].tag += 1; all[threadIdx.x].vector.w *= 2; }
        __global__ void write_then_read(int* first, const int* second, int* seen) {
            first[0] = 42;
            *seen = second == nullptr ? -1 : *(const volatile int*)second;
        }
        __global__ void shape(unsigned* out) {
            out[0] = gridDim.x; out[1] = gridDim.y; out[2] = blockDim.x; out[3] = blockDim.y;
        }
        __global__ void weigh() { total = weights[0] + 10 * weights[3]; }
        __global__ void slow(const float* x, float* y, int rounds) {
            float value = x[threadIdx.x];
            for (int round = 0; round < rounds; ++round) value = value * 0.5f + x[threadIdx.x];
            y[threadIdx.x] = value;
        }
        __global__ void many(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l, int m,
                             int n, int o, int p, int* out) { *out = a + h + p; }
        __global__ void seven(int a, int b, int c, int d, int e, int f, int* out) {
            const int all[] = {a, b, c, d, e, f};
            for (int index = 0; index < 6; ++index) out[index] = all[index];
        }
        __global__ void sixteen(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j, int k, int l, int m,
                                int n, int o, int* out) {
            const int all[] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o};
            for (int index = 0; index < 15; ++index) out[index] = all[index];
        }
        __global__ void insist(int number) { assert(number > 0); }
        }
        """;

    public static Grid One => new(1, 1);

    public static Kernel Kernel(this Device device, string name)
    {
        using KernelModule module = device.Compile(Source);
        return module.Kernel(name);
    }

    public static T[] Generate<T>(int count, Func<int, T> make)
    {
        var all = new T[count];
        for (int index = 0; index < count; index++)
        {
            all[index] = make(index);
        }
        return all;
    }

    public static float[] Noise(int count)
    {
        var random = new Random(1);
        return Generate(count, _ => (float)(random.NextDouble() * 100));
    }

    public static void ExpectSaxpyWorks(Device device)
    {
        float[] y = [10, 20];
        device.Kernel("saxpy").Launch(Grid.Cover(2), 2, new float[] { 1, 2 }, y, 2);
        Sequence([12f, 24f], y);
    }
}
