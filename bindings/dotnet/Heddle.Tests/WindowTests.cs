using DotWindow;

namespace Heddle.Tests;

/// <summary>What the buttons of the window example run.</summary>
internal static class WindowTests
{
    [Test]
    public static void TheDotAndTheEditorsKernelAgree(Device device)
    {
        var vectors = new Vectors(1000);
        double expected = vectors.X.Zip(vectors.Y, (x, y) => (double)x * y).Sum();
        DotTiming timing = DotTiming.Measure(device, vectors);
        Equal(expected, timing.Product);
        Equal(device.IsGpu, timing.TransferMs > 0);
        Mentions(KernelTrial.Run(device, KernelTrial.FirstSource(), vectors), device.Id, $"its sum is {expected:R}.");
    }
}
