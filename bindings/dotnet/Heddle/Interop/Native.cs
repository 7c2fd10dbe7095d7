using System.Runtime.InteropServices;

namespace Heddle.Interop;

/// <summary>The C interface, and the conversions that every call of it needs.</summary>
internal static unsafe class Native
{
    private static readonly object Loading = new();
    private static volatile Imports* imports;

    /// <summary>Loads at first use. In a static constructor, a failure would hide in a TypeInitializationException.</summary>
    public static Imports* C => imports != null ? imports : Load();

    public static string LoadedPath { get; private set; } = "";

    /// <summary>Throws the native error, or what the callback threw that cancelled the call.</summary>
    public static void Check(Status status)
    {
        if (status != Status.Ok)
        {
            Fail(status);
        }
    }

    /// <summary>A struct that begins with its size, with that set and all else zero.</summary>
    public static T Sized<T>() where T : unmanaged
    {
        T value = default;
        *(ulong*)&value = (ulong)sizeof(T);
        return value;
    }

    public static string TakeText(heddle_text* text)
    {
        using var owner = new NativeHandle<heddle_text>(text, C->heddle_text_release);
        return Utf8.Decode(C->heddle_text_get(text));
    }

    public static byte[] TakeBytes(heddle_bytes* bytes)
    {
        using var owner = new NativeHandle<heddle_bytes>(bytes, C->heddle_bytes_release);
        return ReadArray((byte*)C->heddle_bytes_get(bytes), C->heddle_bytes_size(bytes));
    }

    public static T Required<T>(T? value, string name) where T : class => value ?? throw new ArgumentNullException(name);

    /// <summary>.NET counts with signed numbers, and C would take a negative one for a huge one.</summary>
    public static ulong Unsigned(long value, string name) => value >= 0 ? (ulong)value : throw Negative(value, name);

    public static uint Unsigned(int value, string name) => (uint)Unsigned((long)value, name);

    public static int Flag(bool value) => value ? 1 : 0;

    /// <summary>C has NaN where there is no figure.</summary>
    public static double? Known(double value) => double.IsNaN(value) ? null : value;

    public static T[] ReadList<T>(ulong count, Func<ulong, T> read)
    {
        var list = new T[count];
        for (ulong index = 0; index < count; index++)
        {
            list[index] = read(index);
        }
        return list;
    }

    public static T[] ReadArray<T>(T* first, ulong count) where T : unmanaged
    {
        var array = new T[count];
        fixed (T* copy = array)
        {
            Buffer.MemoryCopy(first, copy, count * (ulong)sizeof(T), count * (ulong)sizeof(T));
        }
        return array;
    }

    private static HeddleException Negative(long value, string name) =>
        new(Status.Argument, FormattableString.Invariant($"Expected {name} to be 0 or more, but received {value}."));

    private static void Fail(Status status)
    {
        var thrown = Callbacks.TakeException();
        if (status == Status.Cancelled)
        {
            thrown?.Throw();
        }
        string message = Utf8.Decode(C->heddle_last_error());
        string log = Utf8.Decode(C->heddle_last_error_log());
        throw status == Status.Compile ? new CompileException(message, log) : new HeddleException(status, message, log);
    }

    private static Imports* Load()
    {
        lock (Loading)
        {
            if (imports == null)
            {
                Imports bound = Loader.Load(out string path);
                var table = (Imports*)Marshal.AllocHGlobal(sizeof(Imports));
                *table = bound;
                LoadedPath = path;
                imports = table;
                Shutdown.Watch();
            }
            return imports;
        }
    }
}
