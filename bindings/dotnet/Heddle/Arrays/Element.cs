using System.Collections.Concurrent;
using System.Reflection;
using System.Runtime.InteropServices;

namespace Heddle;

/// <summary>What a .NET type is to the native library. The default stands for one that has no native layout.</summary>
internal readonly record struct Element(ElementType Type, int StructSize = 0)
{
    private static readonly ConcurrentDictionary<Type, Element> Known = new();

    public bool IsUsable => Type != ElementType.None;

    public static Element Of(Type type) => Known.GetOrAdd(type, Classify);

    public static Element Require<T>() where T : unmanaged =>
        Cached<T>.Element.IsUsable ? Cached<T>.Element : throw Refusal(typeof(T));

    public static HeddleException Refusal(Type type) => new(
        Status.Argument,
        $"Expected numbers, or blittable structs with a sequential or explicit layout, but received {type.Name}.");

    private static Element Classify(Type type) => System.Type.GetTypeCode(type) switch
    {
        TypeCode.SByte => new(ElementType.Int8),
        TypeCode.Byte => new(ElementType.UInt8),
        TypeCode.Int16 => new(ElementType.Int16),
        TypeCode.UInt16 or TypeCode.Char => new(ElementType.UInt16),
        TypeCode.Int32 => new(ElementType.Int32),
        TypeCode.UInt32 => new(ElementType.UInt32),
        TypeCode.Int64 => new(ElementType.Int64),
        TypeCode.UInt64 => new(ElementType.UInt64),
        TypeCode.Single => new(ElementType.Float32),
        TypeCode.Double => new(ElementType.Float64),
        TypeCode.Boolean => new(ElementType.Bool),
        _ when type == typeof(IntPtr) => new(ElementType.Int64),
        _ when type == typeof(UIntPtr) => new(ElementType.UInt64),
        _ when type == typeof(Float16) || type.FullName == "System.Half" => new(ElementType.Float16),
        _ when type == typeof(BFloat16) => new(ElementType.BFloat16),
        TypeCode.Object when type.IsValueType && HasFixedLayout(type) => Measure(type),
        _ => default,
    };

    // The runtime may reorder the fields of an automatic layout, such as a tuple's.
    private static bool HasFixedLayout(Type type) =>
        type.IsPrimitive || type.IsEnum || type.IsPointer ||
        (type.IsValueType && !type.IsAutoLayout && Nullable.GetUnderlyingType(type) is null &&
         type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)
             .All(field => HasFixedLayout(field.FieldType)));

    // Marshal.SizeOf would give the size of a converted copy, in which a bool has four bytes.
    private static Element Measure(Type type)
    {
        var pair = Array.CreateInstance(type, 2);
        GCHandle pin;
        try
        {
            pin = GCHandle.Alloc(pair, GCHandleType.Pinned);
        }
        catch (ArgumentException)
        {
            return default;
        }
        long size = (long)Marshal.UnsafeAddrOfPinnedArrayElement(pair, 1) - (long)pin.AddrOfPinnedObject();
        pin.Free();
        return new(ElementType.Struct, (int)size);
    }

    private static class Cached<T>
    {
        public static readonly Element Element = Of(typeof(T));
    }
}
