namespace Heddle;

/// <summary>What concerns the native library as a whole.</summary>
public static unsafe class Library
{
    private static readonly IntPtr NoticeCallback = Callbacks.Export<heddle_notice_callback>(Deliver);
    private static readonly object Subscribing = new();
    private static Action<string>? handlers;

    /// <summary>Tells of what did not stop a call, such as an unwritable cache.</summary>
    /// <remarks>It is raised on any thread. A notice never stops a call, so what a handler throws is dropped.</remarks>
    public static event Action<string>? Notice
    {
        add => ChangeHandlers(present => present + value);
        remove => ChangeHandlers(present => present - value);
    }

    /// <summary>The native library's release, such as "1.2.3".</summary>
    public static string Version => Utf8.Decode(C->heddle_version());

    /// <summary>The file that the native library was loaded from.</summary>
    public static string Path
    {
        get
        {
            _ = C;
            return LoadedPath;
        }
    }

    /// <summary>It is 0 where there is no usable driver: <see cref="Device.Gpu"/> then says why.</summary>
    public static int GpuCount
    {
        get
        {
            uint count;
            Check(C->heddle_gpu_count(&count));
            return (int)count;
        }
    }

    /// <summary>Whether there is a usable GPU.</summary>
    public static bool HasGpu => GpuCount > 0;

    /// <summary>JSON on the driver, the compilers and the cache: what was found, the places tried, and the remedies.</summary>
    public static string Diagnose()
    {
        heddle_text* json;
        Check(C->heddle_diagnose(&json));
        return TakeText(json);
    }

    /// <summary>JSON: the pip packages of NVRTC that suit a driver, and the folder in which Heddle looks for them.</summary>
    /// <param name="cudaVersion">1000 * major + 10 * minor, or 0 for that of the installed driver.</param>
    public static string NvrtcWheels(int cudaVersion = 0)
    {
        heddle_text* json;
        Check(C->heddle_nvrtc_wheels(Unsigned(cudaVersion, nameof(cudaVersion)), &json));
        return TakeText(json);
    }

    internal static void EndNotices()
    {
        if (handlers is not null)
        {
            ChangeHandlers(_ => null);
        }
    }

    private static void ChangeHandlers(Func<Action<string>?, Action<string>?> change)
    {
        lock (Subscribing)
        {
            handlers = change(handlers);
            C->heddle_set_notice_callback(handlers is null ? IntPtr.Zero : NoticeCallback, null);
        }
    }

    private static void Deliver(void* user, byte* message)
    {
        Callbacks.Depth++;
        foreach (Action<string> handler in (handlers?.GetInvocationList() ?? []).Cast<Action<string>>())
        {
            try
            {
                handler(Utf8.Decode(message));
            }
            catch (Exception)
            {
                // There may be no caller to throw it to.
            }
        }
        Callbacks.Depth--;
    }
}
