using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Heddle.Interop;

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate void heddle_notice_callback(void* user, byte* message);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate int heddle_progress_callback(void* user, byte* stage, double done);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate int heddle_feed_callback(void* user, heddle_feed* feed);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate int heddle_select_callback(
    void* user, heddle_choice_point* point, heddle_candidate** candidates, ulong count, ulong* permitted,
    ulong* permittedCount);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate int heddle_report_callback(void* user, heddle_choice* choice);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate byte* heddle_run_callback(void* user, ulong index);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate byte* heddle_frame_callback(void* user, heddle_queue* queue, ulong frame);

[UnmanagedFunctionPointer(CallingConvention.Cdecl)]
internal unsafe delegate void ReleaseUserCallback(void* user);

/// <summary>Carries state into a callback, and exceptions out of it: none may cross a native frame.</summary>
internal static unsafe class Callbacks
{
    /// <summary>For a <c>user</c> that <see cref="Retain"/> gave.</summary>
    public static readonly IntPtr ReleaseUser =
        Export<ReleaseUserCallback>(user => GCHandle.FromIntPtr((IntPtr)user).Free());

    [ThreadStatic]
    private static ExceptionDispatchInfo? thrown;

    [ThreadStatic]
    private static NativeText? reason;

    /// <summary>The frames and notices that this thread is in. With any, it may be a workload's own thread.</summary>
    [field: ThreadStatic]
    public static int Depth { get; set; }

    /// <summary>A pointer to a callback that is never collected. Call it once for each.</summary>
    public static IntPtr Export<T>(T callback) where T : Delegate
    {
        GCHandle.Alloc(callback);
        return Marshal.GetFunctionPointerForDelegate(callback);
    }

    public static void* Retain(object state) => (void*)GCHandle.ToIntPtr(GCHandle.Alloc(state));

    public static T State<T>(void* user) => (T)GCHandle.FromIntPtr((IntPtr)user).Target!;

    /// <summary>Keeps the exception for <see cref="Native.Check"/> on this thread, and gives what cancels the call.</summary>
    public static int Cancel(Exception exception)
    {
        thrown = ExceptionDispatchInfo.Capture(exception);
        return 1;
    }

    public static ExceptionDispatchInfo? TakeException()
    {
        ExceptionDispatchInfo? taken = thrown;
        thrown = null;
        return taken;
    }

    /// <summary>Never empty, and with no NUL.</summary>
    public static string Describe(Exception exception) =>
        string.IsNullOrEmpty(exception.Message) ? exception.GetType().Name : exception.Message.Replace('\0', ' ');

    /// <summary>Native text that lives until this thread's next.</summary>
    public static byte* Reason(string text)
    {
        reason?.Dispose();
        reason = new NativeText(Encoding.UTF8.GetBytes(text + '\0'));
        return (byte*)reason.DangerousGetHandle();
    }

    private sealed class NativeText : SafeHandle
    {
        public NativeText(byte[] bytes) : base(IntPtr.Zero, ownsHandle: true)
        {
            SetHandle(Marshal.AllocHGlobal(bytes.Length));
            Marshal.Copy(bytes, 0, handle, bytes.Length);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Marshal.FreeHGlobal(handle);
            return true;
        }
    }
}
