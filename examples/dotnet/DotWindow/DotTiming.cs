using System.Diagnostics;

namespace DotWindow;

/// <summary>A dot product, and the milliseconds that its two steps took.</summary>
internal sealed class DotTiming(int length, double product, double transferMs, double computeMs)
{
    private const int Repeats = 5;

    public int Length => length;

    public double Product => product;

    public double TransferMs => transferMs;

    public double ComputeMs => computeMs;

    public double TotalMs => transferMs + computeMs;

    public static DotTiming Measure(Device device, Vectors vectors)
    {
        double product = 0;
        if (!device.IsGpu)
        {
            // The CPU reads the arrays where they are.
            double ms = BestMs(() => product = Compute.Dot(vectors.X, vectors.Y, device));
            return new(vectors.Length, product, 0, ms);
        }
        using DeviceBuffer<float> x = device.Allocate<float>(vectors.Length);
        using DeviceBuffer<float> y = device.Allocate<float>(vectors.Length);
        double transferMs = BestMs(() =>
        {
            x.Upload(vectors.X);
            y.Upload(vectors.Y);
            device.Queue.Wait();
        });
        double computeMs = BestMs(() => product = Compute.Dot(x, y));
        return new(vectors.Length, product, transferMs, computeMs);
    }

    /// <summary>The best of several runs, since the first may include a compile.</summary>
    private static double BestMs(Action step) => Enumerable.Range(0, Repeats).Min(_ =>
    {
        var clock = Stopwatch.StartNew();
        step();
        return clock.Elapsed.TotalMilliseconds;
    });
}
