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
}
