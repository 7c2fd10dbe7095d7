using System.Runtime.InteropServices;

namespace Heddle.Interop;

/// <summary>Owns a handle of heddle.h. <see cref="CallScope.Use"/> keeps it from being released during a call.</summary>
internal unsafe class NativeHandle<T> : SafeHandle where T : unmanaged
{
    private readonly IntPtr release;

    /// <summary>With no <paramref name="release"/>, the handle is only borrowed.</summary>
    public NativeHandle(T* pointer, delegate* unmanaged[Cdecl]<T*, void> release) : base(IntPtr.Zero, ownsHandle: true)
    {
        this.release = (IntPtr)release;
        SetHandle((IntPtr)pointer);
    }

    public override bool IsInvalid => handle == IntPtr.Zero;

    /// <summary>Unlike IsClosed, it is true at once, while other threads' calls still hold the handle.</summary>
    public bool IsDisposed { get; private set; }

    protected override void Dispose(bool disposing)
    {
        IsDisposed = true;
        base.Dispose(disposing);
    }

    protected override bool ReleaseHandle()
    {
        if (release != IntPtr.Zero)
        {
            ((delegate* unmanaged[Cdecl]<IntPtr, void>)release)(handle);
        }
        return true;
    }
}
