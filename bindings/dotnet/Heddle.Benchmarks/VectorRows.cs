using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Heddle.Benchmarks;

/// <summary>Compute.Dot on the CPU beside loops in C#, which have one thread and sum in float where it sums in double.</summary>
internal static class VectorRows
{
    public static void Run(Suite suite)
    {
        using Device cpu = Device.Cpu();
        for (int power = 16; power <= 26; power += 2)
        {
            string work = $".NET dot 2^{power}, cpu";
            if (!suite.Wants(work))
            {
                continue;
            }
            // Sums of -1, 0 and 1 are exact in float too, so all three results must be equal.
            var random = new Random(power);
            float[] Draw() => [.. Enumerable.Range(0, 1 << power).Select(_ => (float)random.Next(-1, 2))];
            (float[] x, float[] y) = (Draw(), Draw());
            (double ours, double plain, double unrolled) = (0, 1, 2);
            double[] times = Suite.MedianSeconds(
                [() => ours = Compute.Dot(x, y, cpu), () => plain = Plain(x, y), () => unrolled = Unrolled(x, y)],
                samples: 21, calls: Math.Max(1, (1 << 24) >> power));
            suite.Check(ours == plain && ours == unrolled, work);
            Suite.Report(work, times[0], "Vector<float> loop", times[1], Suite.Speedup(1));
            Suite.Report(work, times[0], "the same, unrolled", times[2], Suite.NoTarget);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static float Plain(float[] x, float[] y)
    {
        Span<Vector<float>> left = MemoryMarshal.Cast<float, Vector<float>>(x.AsSpan());
        Span<Vector<float>> right = MemoryMarshal.Cast<float, Vector<float>>(y.AsSpan())[..left.Length];
        Vector<float> sum = default;
        for (int index = 0; index < left.Length; index++)
        {
            sum += left[index] * right[index];
        }
        return Vector.Sum(sum);
    }

    /// <summary>Four sums, so that no addition waits for the one before, and no bounds checks.</summary>
    [MethodImpl(MethodImplOptions.AggressiveOptimization)]
    private static unsafe float Unrolled(float[] x, float[] y)
    {
        Vector<float> first = default, second = default, third = default, fourth = default;
        fixed (float* xStart = x, yStart = y)
        {
            var right = (Vector<float>*)yStart;
            for (var left = (Vector<float>*)xStart; left < xStart + x.Length; left += 4, right += 4)
            {
                first += left[0] * right[0];
                second += left[1] * right[1];
                third += left[2] * right[2];
                fourth += left[3] * right[3];
            }
        }
        return Vector.Sum(first + second + third + fourth);
    }
}
