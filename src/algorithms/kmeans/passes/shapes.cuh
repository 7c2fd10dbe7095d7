// The launch shapes and shared-memory layout on which the CUDA kernels and their driver agree.
#pragma once

#include "algorithms/kmeans/passes/bins.cuh"

namespace heddle::algorithms::kmeans {

/// A larger block shares its bins among more threads, but leaves too few registers for 64-bit keys.
template <class Key>
constexpr uint32_t tally_threads = sizeof(Key) == 4 ? 1024 : 512;
constexpr uint32_t stream_threads = 256;  ///< Of the kernels that do little but read.

/// Keeps a block's counts within 32 bits.
constexpr uint64_t most_cells_per_launch = uint64_t{1} << 31;

struct LabelView {
    void* values;    ///< Null for no labels.
    bool is_narrow;  ///< They are uint8, and otherwise int32.
};

/// Where gathered cells go.
struct Gathering {
    void* cells;
    uint32_t* positions;  ///< Where each lay. May be null.
    uint64_t room;
    uint64_t* found;
};

template <class Key>
struct AtomicWord {
    using Type = uint32_t;
};

template <>
struct AtomicWord<uint64_t> {
    using Type = unsigned long long;
};

/// A Tally in shared memory, where only 32-bit words can be added to quickly. Offsets have 23 or 52 bits.
template <class Key>
struct CachedBin {
    using End = typename AtomicWord<Key>::Type;
    static constexpr int sum_words = (sizeof(Key) / 4) + 1;
    static constexpr int square_words = (sizeof(Key) / 2) + 1;

    End highest;
    End lowest_inverted;
    uint32_t tag;  ///< The bin's number plus one.
    uint32_t count;
    uint32_t sum[sum_words];
    uint32_t squares[square_words];
};

}  // namespace heddle::algorithms::kmeans
