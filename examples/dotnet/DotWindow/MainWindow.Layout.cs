namespace DotWindow;

internal sealed partial class MainWindow
{
    private readonly TextBox length = new() { Text = "1000000", Width = 120, Anchor = AnchorStyles.Left };
    private readonly Button dotOnCpu = NewButton("&CPU");
    private readonly Button dotOnGpu = NewButton("&GPU");
    private readonly Button drawChart = NewButton("Chart over &sizes");
    private readonly Button runOnCpu = NewButton("&Run kernel on CPU");
    private readonly Button runOnGpu = NewButton("Run &kernel on GPU");
    private readonly ProgressBar activity = new() { Style = ProgressBarStyle.Marquee, Visible = false };
    private readonly SizeChart chart = new() { Dock = DockStyle.Fill };
    private readonly TextBox devices = NewTextArea(isReadOnly: true);
    private readonly TextBox editor = NewTextArea(isReadOnly: false);
    private readonly TextBox answer = NewTextArea(isReadOnly: true);

    private static Button NewButton(string text) => new() { Text = text, AutoSize = true, Enabled = false };

    private static Label NewLabel(string text) => new() { Text = text, AutoSize = true, Anchor = AnchorStyles.Left };

    private static TextBox NewTextArea(bool isReadOnly) => new()
    {
        Multiline = true,
        AcceptsReturn = !isReadOnly,
        ReadOnly = isReadOnly,
        ScrollBars = ScrollBars.Vertical,
        Dock = DockStyle.Fill,
    };

    private static FlowLayoutPanel NewRow(params Control[] controls)
    {
        var row = new FlowLayoutPanel { AutoSize = true, WrapContents = false, Dock = DockStyle.Fill };
        row.Controls.AddRange(controls);
        return row;
    }

    // A text box breaks lines only at the system's own line ending.
    private static void SetLines(TextBox box, string text) => box.Lines = text.Replace("\r", "").Split('\n');

    private void LayOut()
    {
        Text = "Heddle: a dot product";
        ClientSize = new Size(1200, 640);
        MinimumSize = new Size(900, 500);
        editor.Font = answer.Font = new Font(FontFamily.GenericMonospace, 9);
        // Without a colour of its own, a read-only box ignores ForeColor.
        answer.BackColor = SystemColors.Window;

        var table = new TableLayoutPanel { Dock = DockStyle.Fill, Padding = new(6), ColumnCount = 2, RowCount = 5 };
        table.ColumnStyles.Add(new ColumnStyle(SizeType.Percent, 48));
        table.ColumnStyles.Add(new ColumnStyle(SizeType.Percent, 52));
        table.RowStyles.Add(new RowStyle(SizeType.AutoSize));
        table.RowStyles.Add(new RowStyle(SizeType.Percent, 13));
        table.RowStyles.Add(new RowStyle(SizeType.AutoSize));
        table.RowStyles.Add(new RowStyle(SizeType.Percent, 65));
        table.RowStyles.Add(new RowStyle(SizeType.Percent, 22));
        table.Controls.Add(NewRow(NewLabel("&N"), length, dotOnCpu, dotOnGpu, drawChart), 0, 0);
        table.Controls.Add(NewRow(runOnCpu, runOnGpu, activity), 1, 0);
        table.Controls.Add(devices, 0, 1);
        table.Controls.Add(NewLabel("Time for a dot product"), 0, 2);
        table.Controls.Add(chart, 0, 3);
        table.Controls.Add(NewLabel("A kernel to &edit"), 1, 2);
        table.Controls.Add(editor, 1, 3);
        table.Controls.Add(answer, 0, 4);
        table.SetColumnSpan(devices, 2);
        table.SetColumnSpan(answer, 2);
        Controls.Add(table);
    }
}
