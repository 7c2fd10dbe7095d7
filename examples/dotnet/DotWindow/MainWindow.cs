namespace DotWindow;

/// <summary>What the buttons do. Heddle is called on the thread pool, so that the window stays alive.</summary>
internal sealed partial class MainWindow : Form
{
    private Device? cpu;
    private Device? gpu;

    public MainWindow()
    {
        LayOut();
        SetLines(editor, KernelTrial.FirstSource());
        editor.Select(0, 0);
        Shown += async (_, _) => await Work(OpenDevices);
        dotOnCpu.Click += async (_, _) => await Work(() => Dot(cpu!));
        dotOnGpu.Click += async (_, _) => await Work(() => Dot(gpu!));
        drawChart.Click += async (_, _) => await Work(DrawChart);
        runOnCpu.Click += async (_, _) => await Work(() => RunKernel(cpu!));
        runOnGpu.Click += async (_, _) => await Work(() => RunKernel(gpu!));
    }

    protected override void Dispose(bool disposing)
    {
        if (disposing)
        {
            cpu?.Dispose();
            gpu?.Dispose();
        }
        base.Dispose(disposing);
    }

    private async Task<string> OpenDevices()
    {
        cpu = await Task.Run(Device.Cpu);
        string aboutGpu;
        try
        {
            gpu = await Task.Run(() => Device.Gpu());
            aboutGpu = $"GPU: {gpu.Name}, {gpu.Units} SMs";
        }
        catch (HeddleException absence)
        {
            aboutGpu = $"The GPU buttons are off. {absence.Message}";
        }
        SetLines(devices, $"CPU: {cpu.Name}, {cpu.Units} threads\n{aboutGpu}");
        return $"Type N, and press {(gpu is null ? "CPU" : "CPU or GPU")}.";
    }

    private async Task<string> Dot(Device device)
    {
        int n = Vectors.ParseLength(length.Text);
        DotTiming timing = await Task.Run(() => DotTiming.Measure(device, new Vectors(n)));
        string transfer = device.IsGpu ? $"{timing.TransferMs:F4} ms" : "none";
        return $"x . y = {timing.Product:R} for N = {n} on {device}\n" +
            $"Transfer: {transfer}\nCompute:  {timing.ComputeMs:F4} ms";
    }

    private async Task<string> DrawChart()
    {
        chart.Clear();
        foreach (int n in SizeChart.Lengths)
        {
            Vectors vectors = await Task.Run(() => new Vectors(n));
            DotTiming onCpu = await Task.Run(() => DotTiming.Measure(cpu!, vectors));
            chart.Add(onCpu, gpu is null ? null : await Task.Run(() => DotTiming.Measure(gpu, vectors)));
        }
        return chart.Verdict;
    }

    private Task<string> RunKernel(Device device)
    {
        int n = Vectors.ParseLength(length.Text);
        string source = editor.Text;
        return Task.Run(() => KernelTrial.Run(device, source, new Vectors(n)));
    }

    /// <summary>Runs one job with the buttons off, and shows its answer or its failure.</summary>
    private async Task Work(Func<Task<string>> job)
    {
        SetBusy(true);
        string text;
        Color colour = SystemColors.WindowText;
        try
        {
            text = await job();
        }
        catch (Exception failure) when (failure is HeddleException or FormatException or OutOfMemoryException)
        {
            text = failure is CompileException compile ? compile.Log : failure.Message;
            colour = Color.Firebrick;
        }
        if (!IsDisposed)
        {
            answer.ForeColor = colour;
            SetLines(answer, text);
            SetBusy(false);
            // A terminal keeps the earlier answers, to compare with.
            Console.WriteLine(text + "\n");
        }
    }

    private void SetBusy(bool isBusy)
    {
        activity.Visible = isBusy;
        dotOnCpu.Enabled = runOnCpu.Enabled = drawChart.Enabled = !isBusy && cpu is not null;
        dotOnGpu.Enabled = runOnGpu.Enabled = !isBusy && gpu is not null;
    }
}
