using System.ComponentModel;
using System.Runtime.InteropServices;

namespace Heddle.Interop;

/// <summary>The system's loader. .NET Standard 2.0 has no NativeLibrary.</summary>
internal static unsafe class SharedLibrary
{
    private const int BindNow = 2;
    private const uint AlteredSearchPath = 8;

    public static bool IsWindows => RuntimeInformation.IsOSPlatform(OSPlatform.Windows);

    /// <summary>Gives zero, and the system's reason, if it cannot.</summary>
    public static IntPtr Open(string path, out string problem)
    {
        IntPtr library;
        if (IsWindows)
        {
            library = LoadLibraryExW(path, IntPtr.Zero, Path.IsPathRooted(path) ? AlteredSearchPath : 0);
            problem = new Win32Exception(Marshal.GetLastWin32Error()).Message;
            return library;
        }
        // The runtime binds dlerror at its first call, which would clear the error.
        _ = dlerror();
        library = dlopen(Utf8.Encode(path), BindNow);
        problem = Utf8.Decode(dlerror());
        return library;
    }

    public static IntPtr Find(IntPtr library, string name) =>
        IsWindows ? GetProcAddress(library, Utf8.Encode(name)) : dlsym(library, Utf8.Encode(name));

    [DllImport("libdl.so.2")]
    private static extern IntPtr dlopen(byte[] path, int flags);

    [DllImport("libdl.so.2")]
    private static extern IntPtr dlsym(IntPtr library, byte[] name);

    [DllImport("libdl.so.2")]
    private static extern byte* dlerror();

    [DllImport("kernel32.dll", CharSet = CharSet.Unicode, ExactSpelling = true, SetLastError = true)]
    private static extern IntPtr LoadLibraryExW(string path, IntPtr file, uint flags);

    [DllImport("kernel32.dll", ExactSpelling = true)]
    private static extern IntPtr GetProcAddress(IntPtr library, byte[] name);
}
