// The enums of heddle.h that the public interface does not show.
namespace Heddle.Interop;

internal enum ValueKind
{
    Integer = 1,
    Unsigned = 2,
    Real = 3,
    Array = 4,
    Struct = 5,
    Null = 6,
    Other = 7,
}

[Flags]
internal enum ArrayFlags : uint
{
    ReadOnly = 1,
    Strided = 2,
}

[Flags]
internal enum LaunchFlags : uint
{
    Cover = 1,
    Async = 2,
    Prepare = 4,
}
