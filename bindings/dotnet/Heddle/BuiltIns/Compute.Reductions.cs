namespace Heddle;

/// <summary>What <see cref="Compute.Reduce"/> finds.</summary>
public enum Reduction
{
    /// <summary>The sum, taken in float64.</summary>
    Sum = 1,
    /// <summary>The least value.</summary>
    Min = 2,
    /// <summary>The greatest value.</summary>
    Max = 3,
    /// <summary>The number of cells.</summary>
    Count = 4,
}

/// <summary>The built-ins. They take arrays, spans and buffers in any mix, and give the same bytes on every device.</summary>
/// <remarks>
/// <c>on</c> is a device or a queue. Without it, a call runs on the queue of its buffers, else on what HEDDLE_DEVICE
/// names, else on the device that should finish first. With <c>noData</c> (NaN will do) or a <c>mask</c> of bytes or
/// bools, only the finite cells count that differ from the one and are not 0 in the other.
/// </remarks>
public static unsafe partial class Compute
{
    /// <summary>The dot product of two float or two double arrays, accumulated in double.</summary>
    public static double Dot(ArrayView x, ArrayView y, DeviceQueue? on = null) => RunDot(x, y, on, null);

    /// <summary>The dot product, and where it ran.</summary>
    public static double Dot(ArrayView x, ArrayView y, out Placement placement, DeviceQueue? on = null)
    {
        var native = Sized<heddle_placement>();
        double result = RunDot(x, y, on, &native);
        placement = Placement.Read(native);
        return result;
    }

    /// <summary>The dot product, on the thread pool. The token cancels a call that has not begun.</summary>
    public static Task<double> DotAsync(
        ArrayRef x, ArrayRef y, DeviceQueue? on = null, CancellationToken cancellationToken = default) =>
        Operation.Run(() => Dot(x, y, on), null, cancellationToken);

    /// <summary>Copies numbers between host arrays of any two types, each converted as a kernel's argument is.</summary>
    public static void Convert(ArrayView source, ArrayView destination)
    {
        using var scope = new CallScope();
        fixed (byte* sourceSpan = source, destinationSpan = destination)
        {
            heddle_array from = source.ToNative(scope, sourceSpan);
            heddle_array to = destination.ToNative(scope, destinationSpan);
            Check(C->heddle_array_convert(&from, &to));
        }
    }

    /// <summary>The sum of the cells, taken in double.</summary>
    public static double Sum(ArrayView values, double? noData = null, ArrayView mask = default, DeviceQueue? on = null) =>
        RunReduction(Reduction.Sum, values, noData, mask, on, null);

    /// <summary>The least of the cells. With none, it fails with <see cref="Status.NoData"/>.</summary>
    public static double Min(ArrayView values, double? noData = null, ArrayView mask = default, DeviceQueue? on = null) =>
        RunReduction(Reduction.Min, values, noData, mask, on, null);

    /// <summary>The greatest of the cells. With none, it fails with <see cref="Status.NoData"/>.</summary>
    public static double Max(ArrayView values, double? noData = null, ArrayView mask = default, DeviceQueue? on = null) =>
        RunReduction(Reduction.Max, values, noData, mask, on, null);

    /// <summary>The number of cells that count.</summary>
    public static long Count(ArrayView values, double? noData = null, ArrayView mask = default, DeviceQueue? on = null) =>
        (long)RunReduction(Reduction.Count, values, noData, mask, on, null);

    /// <summary>Any of those four, and where it ran.</summary>
    public static double Reduce(
        Reduction reduction, ArrayView values, out Placement placement, double? noData = null, ArrayView mask = default,
        DeviceQueue? on = null)
    {
        var native = Sized<heddle_placement>();
        double result = RunReduction(reduction, values, noData, mask, on, &native);
        placement = Placement.Read(native);
        return result;
    }

    /// <summary>Any of those four, on the thread pool. The token cancels a call that has not begun.</summary>
    public static Task<double> ReduceAsync(
        Reduction reduction, ArrayRef values, double? noData = null, ArrayRef mask = default, DeviceQueue? on = null,
        CancellationToken cancellationToken = default) =>
        Operation.Run(() => RunReduction(reduction, values, noData, mask, on, null), null, cancellationToken);

    private static double RunDot(ArrayView x, ArrayView y, DeviceQueue? on, heddle_placement* placement)
    {
        using var scope = new CallScope();
        fixed (byte* xSpan = x, ySpan = y)
        {
            heddle_array left = x.ToNative(scope, xSpan);
            heddle_array right = y.ToNative(scope, ySpan);
            double result;
            Check(C->heddle_dot(scope.Use(on?.Handle), &left, &right, &result, placement));
            return result;
        }
    }

    private static double RunReduction(
        Reduction reduction, ArrayView values, double? noData, ArrayView mask, DeviceQueue? on,
        heddle_placement* placement)
    {
        using var scope = new CallScope();
        fixed (byte* valuesSpan = values, maskSpan = mask)
        {
            heddle_cells cells = Cells(values.ToNative(scope, valuesSpan), mask.ToNative(scope, maskSpan), noData);
            double result;
            Check(C->heddle_reduce(scope.Use(on?.Handle), reduction, &cells, &result, placement));
            return result;
        }
    }

    private static heddle_cells Cells(in heddle_array values, in heddle_array mask, double? noData)
    {
        var cells = Sized<heddle_cells>();
        cells.values = values;
        cells.mask = mask;
        cells.nodata = noData ?? 0;
        cells.has_nodata = Flag(noData.HasValue);
        return cells;
    }
}
