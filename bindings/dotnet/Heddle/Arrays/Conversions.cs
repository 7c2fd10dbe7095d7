// C# has no generic conversions, so each element type has its own. Those of T[] keep C# 14, for which an array is
// also a span, from finding a call ambiguous.
namespace Heddle;

public readonly ref partial struct ArrayView
{
    /// <summary>The whole array.</summary>
    public static implicit operator ArrayView(sbyte[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator ArrayView(byte[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator ArrayView(short[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator ArrayView(ushort[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator ArrayView(int[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator ArrayView(uint[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator ArrayView(long[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator ArrayView(ulong[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator ArrayView(float[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator ArrayView(double[]? array) => (Array?)array;

#if NET
    /// <summary>The span, which may be written.</summary>
    public static implicit operator ArrayView(Span<sbyte> span) => Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator ArrayView(ReadOnlySpan<sbyte> span) => Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator ArrayView(Span<byte> span) => Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator ArrayView(ReadOnlySpan<byte> span) => Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator ArrayView(Span<short> span) => Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator ArrayView(ReadOnlySpan<short> span) => Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator ArrayView(Span<ushort> span) => Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator ArrayView(ReadOnlySpan<ushort> span) => Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator ArrayView(Span<int> span) => Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator ArrayView(ReadOnlySpan<int> span) => Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator ArrayView(Span<uint> span) => Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator ArrayView(ReadOnlySpan<uint> span) => Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator ArrayView(Span<long> span) => Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator ArrayView(ReadOnlySpan<long> span) => Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator ArrayView(Span<ulong> span) => Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator ArrayView(ReadOnlySpan<ulong> span) => Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator ArrayView(Span<float> span) => Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator ArrayView(ReadOnlySpan<float> span) => Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator ArrayView(Span<double> span) => Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator ArrayView(ReadOnlySpan<double> span) => Of(span);
#endif
}

public readonly ref partial struct Argument
{
    /// <summary>The whole array.</summary>
    public static implicit operator Argument(sbyte[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator Argument(byte[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator Argument(short[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator Argument(ushort[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator Argument(int[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator Argument(uint[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator Argument(long[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator Argument(ulong[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator Argument(float[]? array) => (Array?)array;
    /// <summary>The whole array.</summary>
    public static implicit operator Argument(double[]? array) => (Array?)array;

#if NET
    /// <summary>The span, which may be written.</summary>
    public static implicit operator Argument(Span<sbyte> span) => ArrayView.Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator Argument(ReadOnlySpan<sbyte> span) => ArrayView.Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator Argument(Span<byte> span) => ArrayView.Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator Argument(ReadOnlySpan<byte> span) => ArrayView.Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator Argument(Span<short> span) => ArrayView.Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator Argument(ReadOnlySpan<short> span) => ArrayView.Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator Argument(Span<ushort> span) => ArrayView.Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator Argument(ReadOnlySpan<ushort> span) => ArrayView.Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator Argument(Span<int> span) => ArrayView.Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator Argument(ReadOnlySpan<int> span) => ArrayView.Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator Argument(Span<uint> span) => ArrayView.Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator Argument(ReadOnlySpan<uint> span) => ArrayView.Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator Argument(Span<long> span) => ArrayView.Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator Argument(ReadOnlySpan<long> span) => ArrayView.Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator Argument(Span<ulong> span) => ArrayView.Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator Argument(ReadOnlySpan<ulong> span) => ArrayView.Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator Argument(Span<float> span) => ArrayView.Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator Argument(ReadOnlySpan<float> span) => ArrayView.Of(span);
    /// <summary>The span, which may be written.</summary>
    public static implicit operator Argument(Span<double> span) => ArrayView.Of(span);
    /// <summary>The span, which is only read.</summary>
    public static implicit operator Argument(ReadOnlySpan<double> span) => ArrayView.Of(span);
#endif
}
