namespace Heddle;

/// <summary>A size in one, two or three dimensions. A number or a tuple converts to it.</summary>
/// <param name="X">The first dimension.</param>
/// <param name="Y">The second.</param>
/// <param name="Z">The third.</param>
public readonly record struct Extent(long X, long Y = 1, long Z = 1)
{
    /// <summary>One dimension.</summary>
    public static implicit operator Extent(long x) => new(x);

    /// <summary>Two dimensions.</summary>
    public static implicit operator Extent((long X, long Y) size) => new(size.X, size.Y);

    /// <summary>Three dimensions.</summary>
    public static implicit operator Extent((long X, long Y, long Z) size) => new(size.X, size.Y, size.Z);

    internal static unsafe Extent Read(uint* sizes) => new(sizes[0], sizes[1], sizes[2]);

    internal unsafe void Write(ulong* sizes, string name)
    {
        sizes[0] = Unsigned(X, name);
        sizes[1] = Unsigned(Y, name);
        sizes[2] = Unsigned(Z, name);
    }
}

/// <summary>The shape of a launch, and where it runs.</summary>
public readonly struct Grid
{
    /// <summary>As in CUDA.</summary>
    /// <param name="blocks">The number of blocks.</param>
    /// <param name="block">The threads in each.</param>
    public Grid(Extent blocks, Extent block)
    {
        Size = blocks;
        Block = block;
    }

    internal DeviceQueue? Queue { get; private init; }

    private Extent Size { get; }

    private Extent Block { get; init; }

    private LaunchFlags Flags { get; init; }

    private long SharedBytes { get; init; }

    /// <summary>Enough blocks for so many threads. A block has 256, which are 16 x 16 with a second dimension.</summary>
    /// <param name="threads">How many: <c>n</c> or <c>(width, height)</c>.</param>
    // With a parameter for the block, Cover(width, height) would compile, and cover one row.
    public static Grid Cover(Extent threads) => new(threads, default) { Flags = LaunchFlags.Cover };

    /// <summary>The same with so many threads in each block.</summary>
    public Grid InBlocksOf(Extent block) => this with { Block = block };

    /// <summary>The same with dynamic shared memory.</summary>
    public Grid Shared(long bytes) => this with { SharedBytes = bytes };

    /// <summary>The same on a queue. Without one, a launch runs on that of its first buffer, else the default one.</summary>
    public Grid On(DeviceQueue? queue) => this with { Queue = queue };

    internal unsafe void Write(in CallScope scope, LaunchFlags flags, heddle_launch_options* options)
    {
        options->size = (ulong)sizeof(heddle_launch_options);
        options->queue = scope.Use(Queue?.Handle);
        Size.Write(options->grid, "each size of the grid");
        Block.Write(options->block, "each size of the block");
        options->shared_bytes = Unsigned(SharedBytes, "the bytes of shared memory");
        options->flags = Flags | flags;
    }
}
