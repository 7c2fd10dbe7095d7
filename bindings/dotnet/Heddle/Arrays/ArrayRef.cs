namespace Heddle;

/// <summary>
/// An array of any rank or a <see cref="DeviceBuffer"/>, each of which converts to it. Unlike an
/// <see cref="ArrayView"/>, it can be kept in options and used by a task. The default is no array.
/// </summary>
public readonly struct ArrayRef
{
    private ArrayRef(object? target) => Target = target;

    internal object? Target { get; }

    /// <summary>The whole array, row by row.</summary>
    public static implicit operator ArrayRef(Array? array) => new(array);

    /// <summary>The whole buffer.</summary>
    public static implicit operator ArrayRef(DeviceBuffer? buffer) => new(buffer);

    /// <summary>A part of an array, with no copy.</summary>
    public static unsafe ArrayRef Slice<T>(T[] array, int first, int count) where T : unmanaged
    {
        var part = new ArraySegment<T>(array, first, count);
        return new(new HostRange(array, (long)part.Offset * sizeof(T), part.Count, Element.Require<T>()));
    }

    /// <summary>Memory that the caller keeps in place while it is used: a fixed span, or a mapped file.</summary>
    public static unsafe ArrayRef At<T>(T* first, long count) where T : unmanaged =>
        new(new HostRange(null, (long)first, (long)Unsigned(count, nameof(count)), Element.Require<T>()));
}
