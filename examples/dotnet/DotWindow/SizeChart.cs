using System.Drawing.Drawing2D;

namespace DotWindow;

/// <summary>Time against N on logarithmic axes, with a mark where the GPU starts to win.</summary>
internal sealed class SizeChart : Control
{
    private const int FirstPower = 8;
    private const int LastPower = 24;
    private const int FirstDecade = -4;
    private const int LastDecade = 3;
    private static readonly Color CpuColour = Color.RoyalBlue;
    private static readonly Color TotalColour = Color.Chocolate;
    private static readonly Color ComputeColour = Color.ForestGreen;

    private readonly List<DotTiming> cpu = [];
    private readonly List<DotTiming> gpu = [];

    public SizeChart()
    {
        DoubleBuffered = ResizeRedraw = true;
        BackColor = Color.White;
        TabStop = false;
    }

    public static IEnumerable<int> Lengths =>
        Enumerable.Range(FirstPower, LastPower - FirstPower + 1).Select(p => 1 << p);

    public string Verdict => gpu.Count == 0
        ? "The chart shows the CPU alone, since there is no GPU."
        : $"With the transfer, the GPU {Describe(FirstWin(timing => timing.TotalMs))}.\n" +
            $"With the data already there, it {Describe(FirstWin(timing => timing.ComputeMs))}.";

    private RectangleF Plot =>
        RectangleF.FromLTRB(6 * Font.Height, Font.Height, Width - (2 * Font.Height), Height - (3 * Font.Height));

    public void Clear()
    {
        cpu.Clear();
        gpu.Clear();
        Invalidate();
    }

    public void Add(DotTiming onCpu, DotTiming? onGpu)
    {
        cpu.Add(onCpu);
        if (onGpu is not null)
        {
            gpu.Add(onGpu);
        }
        Invalidate();
    }

    protected override void OnPaint(PaintEventArgs e)
    {
        base.OnPaint(e);
        DrawAxes(e.Graphics);
        e.Graphics.SmoothingMode = SmoothingMode.AntiAlias;
        DrawCurve(e.Graphics, 0, "CPU", CpuColour, cpu, timing => timing.TotalMs);
        DrawCurve(e.Graphics, 1, "GPU, transfer and compute", TotalColour, gpu, timing => timing.TotalMs);
        DrawCurve(e.Graphics, 2, "GPU, compute alone", ComputeColour, gpu, timing => timing.ComputeMs);
    }

    private static string Describe(DotTiming? firstWin) =>
        firstWin is null ? "does not win here" : $"wins from N = {firstWin.Length}";

    /// <summary>The timing from which the GPU stays ahead.</summary>
    private DotTiming? FirstWin(Func<DotTiming, double> ms)
    {
        int first = gpu.Count;
        while (first > 0 && ms(gpu[first - 1]) < cpu[first - 1].TotalMs)
        {
            first--;
        }
        return first < gpu.Count ? gpu[first] : null;
    }

    private float X(int length) =>
        Plot.Left + (Plot.Width * (float)(Math.Log(length, 2) - FirstPower) / (LastPower - FirstPower));

    private float Y(double ms)
    {
        double decade = Math.Min(Math.Max(Math.Log10(ms), FirstDecade), LastDecade);
        return Plot.Bottom - (Plot.Height * (float)(decade - FirstDecade) / (LastDecade - FirstDecade));
    }

    private void DrawAxes(Graphics graphics)
    {
        using var beside = new StringFormat { Alignment = StringAlignment.Far, LineAlignment = StringAlignment.Center };
        using var below = new StringFormat { Alignment = StringAlignment.Center };
        for (int decade = FirstDecade; decade <= LastDecade; decade++)
        {
            double ms = Math.Pow(10, decade);
            graphics.DrawLine(Pens.Gainsboro, Plot.Left, Y(ms), Plot.Right, Y(ms));
            graphics.DrawString($"{ms:0.####} ms", Font, Brushes.Black, Plot.Left - 4, Y(ms), beside);
        }
        for (int power = FirstPower; power <= LastPower; power += 2)
        {
            float x = X(1 << power);
            graphics.DrawLine(Pens.Gainsboro, x, Plot.Top, x, Plot.Bottom);
            graphics.DrawString($"2^{power}", Font, Brushes.Black, x, Plot.Bottom + 4, below);
        }
        float middle = Plot.Left + (Plot.Width / 2);
        graphics.DrawString("N", Font, Brushes.Black, middle, Height - (1.5f * Font.Height), below);
    }

    private void DrawCurve(
        Graphics graphics, int row, string name, Color colour, List<DotTiming> timings, Func<DotTiming, double> ms)
    {
        if (timings.Count < 2)
        {
            return;
        }
        using var pen = new Pen(colour, 2);
        using var brush = new SolidBrush(colour);
        graphics.DrawLines(pen, timings.Select(timing => new PointF(X(timing.Length), Y(ms(timing)))).ToArray());
        if (timings == gpu && FirstWin(ms) is DotTiming win)
        {
            pen.DashStyle = DashStyle.Dash;
            graphics.DrawLine(pen, X(win.Length), Y(ms(win)), X(win.Length), Plot.Bottom);
            name += $": {Describe(win)}";
        }
        graphics.DrawString(name, Font, brush, Plot.Left + 6, Plot.Top + 4 + (1.3f * row * Font.Height));
    }
}
