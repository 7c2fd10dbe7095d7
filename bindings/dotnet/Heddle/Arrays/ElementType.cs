namespace Heddle;

/// <summary>The type of an array's elements, or of a kernel's parameter.</summary>
public enum ElementType
{
    /// <summary>No type, as in <c>void*</c>.</summary>
    None = 0,
    /// <summary><see cref="sbyte"/></summary>
    Int8 = 1,
    /// <summary><see cref="byte"/></summary>
    UInt8 = 2,
    /// <summary><see cref="short"/></summary>
    Int16 = 3,
    /// <summary><see cref="ushort"/></summary>
    UInt16 = 4,
    /// <summary><see cref="int"/></summary>
    Int32 = 5,
    /// <summary><see cref="uint"/></summary>
    UInt32 = 6,
    /// <summary><see cref="long"/></summary>
    Int64 = 7,
    /// <summary><see cref="ulong"/></summary>
    UInt64 = 8,
    /// <summary><c>Half</c> or <see cref="Heddle.Float16"/></summary>
    Float16 = 9,
    /// <summary><see cref="Heddle.BFloat16"/></summary>
    BFloat16 = 10,
    /// <summary><see cref="float"/></summary>
    Float32 = 11,
    /// <summary><see cref="double"/></summary>
    Float64 = 12,
    /// <summary><see cref="bool"/></summary>
    Bool = 13,
    /// <summary>A struct, which is known by its size alone.</summary>
    Struct = 14,
}

/// <summary>What the native library calls each <see cref="ElementType"/>, and its size.</summary>
public static unsafe class ElementTypeExtensions
{
    /// <summary>As in messages: "float32" and so on.</summary>
    public static string Name(this ElementType type) => Utf8.Decode(C->heddle_type_name(type));

    /// <summary>In bytes. It is 0 for a struct.</summary>
    public static int Size(this ElementType type) => (int)C->heddle_type_size(type);
}

/// <summary>An element of an array of <c>__half</c>, where .NET has no <c>Half</c>.</summary>
/// <param name="Bits">As in IEEE 754.</param>
public readonly record struct Float16(ushort Bits);

/// <summary>An element of an array of <c>__nv_bfloat16</c>.</summary>
/// <param name="Bits">The upper half of a float.</param>
public readonly record struct BFloat16(ushort Bits);
