#if NET
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
#endif

namespace Heddle;

/// <summary>
/// An array of any rank, a span or a <see cref="DeviceBuffer"/>, each of which converts to it with no copy. The default
/// is no array.
/// </summary>
public readonly ref partial struct ArrayView
{
#if NET
    private readonly ref byte first;
    private readonly int length;
    private readonly ArrayFlags flags;
    private readonly Element element;

    private ArrayView(ref byte first, int length, Element element, ArrayFlags flags)
    {
        this.first = ref first;
        this.length = length;
        this.element = element;
        this.flags = flags;
    }
#else
    // There are no spans here, and fixed needs something to point at.
    private static byte first;
#endif

    private ArrayView(object? target) => Target = target;

    /// <summary>The array, the range or the buffer. It is null for a span.</summary>
    internal object? Target { get; }

    internal long Count => Target switch
    {
        DeviceBuffer buffer => buffer.Count,
        Array array => array.LongLength,
        HostRange range => range.Count,
#if NET
        _ => length,
#else
        _ => 0,
#endif
    };

    /// <summary>The whole array, row by row.</summary>
    public static implicit operator ArrayView(Array? array) => new(array);

    /// <summary>The whole buffer.</summary>
    public static implicit operator ArrayView(DeviceBuffer? buffer) => new(buffer);

    /// <summary>The whole array or buffer.</summary>
    public static implicit operator ArrayView(ArrayRef array) => new(array.Target);

#if NET
    /// <summary>A span of any blittable type, which may be written.</summary>
    public static ArrayView Of<T>(Span<T> span) where T : unmanaged =>
        new(ref Unsafe.As<T, byte>(ref MemoryMarshal.GetReference(span)), span.Length, Element.Require<T>(), 0);

    /// <summary>A span of any blittable type, which is refused wherever it would be written.</summary>
    public static ArrayView Of<T>(ReadOnlySpan<T> span) where T : unmanaged => new(
        ref Unsafe.As<T, byte>(ref MemoryMarshal.GetReference(span)), span.Length, Element.Require<T>(),
        ArrayFlags.ReadOnly);
#endif

    /// <summary>For <c>fixed</c>, which alone can pin a span.</summary>
#pragma warning disable CA1822 // fixed takes no static method.
    internal ref byte GetPinnableReference() => ref first;
#pragma warning restore CA1822

    /// <param name="scope">Holds an array or a buffer.</param>
    /// <param name="span">What <c>fixed</c> gave for this view.</param>
    internal unsafe heddle_array ToNative(in CallScope scope, byte* span)
    {
#if NET
        if (element.IsUsable)
        {
            return HostArray(span, length, element, flags);
        }
#endif
        return ToNative(scope, Target);
    }

    internal static unsafe heddle_array ToNative(in CallScope scope, object? target)
    {
        if (target is DeviceBuffer buffer)
        {
            return new heddle_array { buffer = scope.Use(buffer.Handle) };
        }
        if (target is HostRange range)
        {
            return range.ToNative(scope);
        }
        if (target is not Array array)
        {
            return default;
        }
        Type type = array.GetType().GetElementType()!;
        Element known = Element.Of(type);
        return known.IsUsable ? HostArray(scope.PinObject(array), array.LongLength, known) : throw Element.Refusal(type);
    }

    internal static unsafe heddle_array HostArray(void* host, long count, Element element, ArrayFlags flags = 0) =>
        new()
        {
            host = host,
            count = (ulong)count,
            type = element.Type,
            struct_size = (ulong)element.StructSize,
            flags = flags,
        };
}
