namespace Heddle;

/// <summary>Elements that start so many bytes into an array, or with no array at that address.</summary>
internal sealed record HostRange(Array? Owner, long Start, long Count, Element Element)
{
    public unsafe heddle_array ToNative(in CallScope scope) =>
        ArrayView.HostArray((byte*)(Owner is null ? null : scope.PinObject(Owner)) + Start, Count, Element);
}
