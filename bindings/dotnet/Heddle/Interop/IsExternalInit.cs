#if !NET
namespace System.Runtime.CompilerServices;

/// <summary>The compiler needs it for records, and .NET Standard 2.0 lacks it.</summary>
internal static class IsExternalInit;
#endif
