using System.Runtime.InteropServices;

namespace Heddle.Interop;

/// <summary>Keeps handles open and memory pinned for one native call.</summary>
/// <remarks>A thread's scopes share one stack, so a call allocates nothing and a callback may make calls too.</remarks>
internal readonly unsafe ref struct CallScope
{
    [ThreadStatic]
    private static Stack<Held>? threadStack;

    private readonly Stack<Held> stack;
    private readonly int depth;

    public CallScope()
    {
        stack = threadStack ??= new Stack<Held>(32);
        depth = stack.Count;
    }

    public T* Use<T>(NativeHandle<T>? handle) where T : unmanaged
    {
        if (handle is null)
        {
            return null;
        }
        if (handle.IsDisposed)
        {
            throw new ObjectDisposedException(typeof(T).Name.Replace('_', ' '));
        }
        bool added = false;
        handle.DangerousAddRef(ref added);
        stack.Push(new Held(handle, default));
        return (T*)handle.DangerousGetHandle();
    }

    /// <summary>The first element of an array, or the contents of a boxed struct.</summary>
    public void* PinObject(object target)
    {
        var pin = GCHandle.Alloc(target, GCHandleType.Pinned);
        stack.Push(new Held(null, pin));
        return (void*)pin.AddrOfPinnedObject();
    }

    /// <summary>A callback's <c>user</c>, for <see cref="Callbacks.State"/>.</summary>
    public void* Retain(object state)
    {
        var reference = GCHandle.Alloc(state);
        stack.Push(new Held(null, reference));
        return (void*)GCHandle.ToIntPtr(reference);
    }

    public T* Pin<T>(T[]? array) where T : unmanaged => array is null ? null : (T*)PinObject(array);

    public byte* Text(string? text) => text is null ? null : Pin(Utf8.Encode(text));

    public byte** Texts(IEnumerable<string>? texts, out ulong count)
    {
        string[] all = texts?.ToArray() ?? [];
        var pointers = (byte**)Pin(new IntPtr[all.Length]);
        for (int index = 0; index < all.Length; index++)
        {
            pointers[index] = Text(all[index]);
        }
        count = (ulong)all.Length;
        return pointers;
    }

    /// <summary>Room for structs, which may hold pointers and so could not be pinned as such on every runtime.</summary>
    public T* Allocate<T>(int count) where T : unmanaged => (T*)Pin(new long[(((long)count * sizeof(T)) + 7) / 8]);

    public void Dispose()
    {
        while (stack.Count > depth)
        {
            Held held = stack.Pop();
            if (held.Handle is not null)
            {
                held.Handle.DangerousRelease();
            }
            else
            {
                held.Pin.Free();
            }
        }
    }

    private readonly record struct Held(SafeHandle? Handle, GCHandle Pin);
}
