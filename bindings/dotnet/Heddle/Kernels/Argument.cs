using System.Globalization;
using System.Runtime.CompilerServices;

namespace Heddle;

/// <summary>
/// What a kernel is given for one parameter. Numbers, arrays, spans and buffers convert to it with no allocation. The
/// native library checks it against the kernel's signature.
/// </summary>
public readonly ref partial struct Argument
{
    private readonly ArrayView view;
    private readonly object? boxed;
    private readonly long bits;
    private readonly ValueKind kind;

    private Argument(ValueKind kind, long bits = 0, ArrayView view = default, object? boxed = null)
    {
        this.kind = kind;
        this.bits = bits;
        this.view = view;
        this.boxed = boxed;
    }

    /// <summary>A null pointer.</summary>
    public static Argument Null => new(ValueKind.Null);

    internal bool IsGiven => kind != 0;

    /// <summary>A number.</summary>
    public static implicit operator Argument(bool value) => new(ValueKind.Integer, Flag(value));
    /// <summary>A number.</summary>
    public static implicit operator Argument(byte value) => new(ValueKind.Integer, value);
    /// <summary>A number.</summary>
    public static implicit operator Argument(ushort value) => new(ValueKind.Integer, value);
    /// <summary>A number.</summary>
    public static implicit operator Argument(int value) => new(ValueKind.Integer, value);
    /// <summary>A number.</summary>
    public static implicit operator Argument(uint value) => new(ValueKind.Integer, value);
    /// <summary>A number.</summary>
    public static implicit operator Argument(long value) => new(ValueKind.Integer, value);
    /// <summary>A number.</summary>
    public static implicit operator Argument(ulong value) => new(ValueKind.Unsigned, (long)value);
    /// <summary>A number.</summary>
    public static implicit operator Argument(double value) => new(ValueKind.Real, BitConverter.DoubleToInt64Bits(value));

    /// <summary>The whole array, row by row; or a null pointer.</summary>
    public static implicit operator Argument(Array? array) => array is null ? Null : new(ValueKind.Array, view: array);

    /// <summary>The whole buffer, or a null pointer.</summary>
    public static implicit operator Argument(DeviceBuffer? buffer) =>
        buffer is null ? Null : new(ValueKind.Array, view: buffer);

    /// <summary>What the view shows.</summary>
    public static implicit operator Argument(ArrayView view) => new(ValueKind.Array, view: view);

    /// <summary>A blittable struct, by value. On .NET 8 it is neither copied nor boxed.</summary>
    public static Argument ByValue<T>(in T value) where T : unmanaged =>
#if NET
        new(ValueKind.Struct, view: ArrayView.Of(new ReadOnlySpan<T>(in value)));
#else
        // .NET Framework cannot pin a boxed bool or char.
        Element.Of(typeof(T)).IsUsable ? Lanes(new[] { value }) : throw Element.Refusal(typeof(T));
#endif

    /// <summary>All of a host array as one value: four floats for a <c>float4</c>, say.</summary>
    public static Argument Lanes(ArrayView lanes) => new(ValueKind.Struct, view: lanes);

    /// <summary>Whatever the object is. One that no kernel takes is refused by the launch.</summary>
    /// <remarks>So is a decimal, which would have to be rounded before the parameter's type is known.</remarks>
    public static Argument From(object? value) => value switch
    {
        null => Null,
        Array array => array,
        DeviceBuffer buffer => buffer,
        ArrayRef { Target: HostRange } range => (ArrayView)range,
        ArrayRef array => From(array.Target),
        ulong number => number,
        UIntPtr number => number.ToUInt64(),
        IntPtr number => number.ToInt64(),
        char number => (ushort)number,
        float or double => Convert.ToDouble(value, CultureInfo.InvariantCulture),
#if NET
        Half number => (double)number,
#endif
        Enum when Convert.GetTypeCode(value) == TypeCode.UInt64 => Convert.ToUInt64(value, CultureInfo.InvariantCulture),
        Enum or bool or sbyte or byte or short or ushort or int or uint or long =>
            Convert.ToInt64(value, CultureInfo.InvariantCulture),
        _ => new Argument(Element.Of(value.GetType()).IsUsable ? ValueKind.Struct : ValueKind.Other, boxed: value),
    };

    /// <summary>For <c>fixed</c>, which alone can pin a span.</summary>
    internal ref byte GetPinnableReference() => ref view.GetPinnableReference();

    /// <param name="scope">Holds what it refers to.</param>
    /// <param name="span">What <c>fixed</c> gave for this argument, or null if it holds no span.</param>
    /// <param name="value">Is written in place, which is faster than a copy.</param>
    // Sixteen copies of it would crowd the instruction cache.
    [MethodImpl(MethodImplOptions.NoInlining)]
    internal unsafe void Write(in CallScope scope, byte* span, heddle_value* value)
    {
        value->kind = kind;
        if (view.Target is DeviceBuffer buffer)
        {
            value->array = default;
            value->array.buffer = scope.Use(buffer.Handle);
        }
        else if (kind is ValueKind.Array or ValueKind.Struct or ValueKind.Other)
        {
            WriteHostData(scope, span, value);
        }
        else
        {
            value->integer = bits;
        }
    }

    private unsafe void WriteHostData(in CallScope scope, byte* span, heddle_value* value)
    {
        if (view.Target?.GetType().GetElementType() is Type element && !Element.Of(element).IsUsable)
        {
            value->kind = ValueKind.Other;
            value->description = scope.Text($"an array of {element.Name}");
        }
        else if (boxed is null)
        {
            value->array = view.ToNative(scope, span);
        }
        else if (kind == ValueKind.Struct)
        {
            value->array = ArrayView.HostArray(scope.PinObject(boxed), 1, Element.Of(boxed.GetType()));
        }
        else
        {
            value->description = scope.Text(boxed is string ? "a string" : $"an object of type {boxed.GetType().Name}");
        }
    }
}
