namespace Heddle.Benchmarks;

/// <summary>What a launch on device buffers costs over heddle_launch.</summary>
internal static unsafe class LaunchRows
{
    private const string Source = """
        __global__ void saxpy(double a, const double* x, double* y, int n) {
            int i = blockIdx.x * blockDim.x + threadIdx.x;
            if (i < n) y[i] += a * x[i];
        }
        """;

    private const int Length = 32;

    // Few enough that a GPU's queue never fills, which would hide the host's share.
    private const int Calls = 200;

    public static void Run(Suite suite, Device device)
    {
        string work = $".NET launch on buffers, {device.Id}";
        if (!suite.Wants(work))
        {
            return;
        }
        using var scope = new CallScope();
        using Kernel kernel = device.Compile(Source).Kernel("saxpy");
        using DeviceBuffer<double> x = device.Upload(Enumerable.Repeat(1.0, Length).ToArray());
        using DeviceBuffer<double> y = device.Upload(new double[Length]);
        using NativeHandle<heddle_kernel> bare = CompileInC(scope, device);
        heddle_kernel* bareKernel = scope.Use(bare);
        heddle_launch_options* options = scope.Allocate<heddle_launch_options>(1);
        Grid.Cover(Length).Write(scope, 0, options);
        heddle_value* values = scope.Allocate<heddle_value>(4);
        object[] arguments = [2.0, x, y, Length];
        for (int index = 0; index < arguments.Length; index++)
        {
            Argument.From(arguments[index]).Write(scope, null, values + index);
        }

        long launches = 0;
        void Ours()
        {
            kernel.Launch(Grid.Cover(Length), 2.0, x, y, Length);
            launches++;
        }
        void Peer() => launches += C->heddle_launch(bareKernel, options, values, 4) == Status.Ok ? 1 : long.MinValue;
        double[] times = Suite.MedianSeconds([Ours, Peer], samples: 501, Calls, device.Queue.Wait);

        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int call = 0; call < Calls; call++)
        {
            Ours();
        }
        long bytes = GC.GetAllocatedBytesForCurrentThread() - before;

        suite.Check(y.ToArray().All(value => value == 2.0 * launches), work);
        Suite.Report(work, times[0], "C", times[1], Suite.Overhead(0.5e-6));
        Console.WriteLine($"{work,-48} {bytes} managed bytes in {Calls} launches, target 0: {Suite.Verdict(bytes == 0)}");
    }

    private static NativeHandle<heddle_kernel> CompileInC(in CallScope scope, Device device)
    {
        heddle_module* module;
        Check(C->heddle_compile(scope.Use(device.Handle), scope.Text(Source), null, &module));
        using var owner = new NativeHandle<heddle_module>(module, C->heddle_module_release);
        heddle_kernel* kernel;
        Check(C->heddle_module_get_kernel(module, scope.Text("saxpy"), &kernel));
        return new(kernel, C->heddle_kernel_release);
    }
}
