// Heddle.Benchmarks.dll [FILTER]. The peer called "C" is the bare native function, with its arguments made beforehand.
using Heddle;
using Heddle.Benchmarks;

var suite = new Suite(args.FirstOrDefault() ?? "");
try
{
    Device[] devices = Library.HasGpu ? [Device.Cpu(), Device.Gpu()] : [Device.Cpu()];
    if (!Library.HasGpu)
    {
        Console.WriteLine("Left out the GPU rows: there is no usable GPU.");
    }
    foreach (Device device in devices)
    {
        LaunchRows.Run(suite, device);
        BuiltInRows.Run(suite, device);
    }
    VectorRows.Run(suite);
    return suite.AllRight ? 0 : 1;
}
catch (HeddleException error)
{
    Console.Error.WriteLine($"No result: {error.Message}");
    return 1;
}
