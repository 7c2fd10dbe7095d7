// The launch shapes and shared-memory layout on which the CUDA kernels and their driver agree.
#pragma once

#include "algorithms/kmeans/passes/bins.cuh"

namespace heddle::algorithms::kmeans {

constexpr uint32_t tally_threads = 512;
constexpr uint32_t stream_threads = 256;  ///< Of the kernels that do little but read.

/// Keeps a block's counts within 32 bits.
constexpr uint64_t most_cells_per_launch = uint64_t{1} << 31;

/// A bin in shared memory, in 32-bit words, because only those have fast atomics. Offsets have 23 or 52 bits.
template <class Key>
struct CachedBin {
    static constexpr uint32_t key_words = sizeof(Key) / 4;
    static constexpr uint32_t sum_words = key_words + 1;
    static constexpr uint32_t square_words = (2 * key_words) + 1;
    /// With the highest and lowest offset, the count and the bin's number.
    static constexpr uint32_t bytes = 4 * (sum_words + square_words + (2 * key_words) + 2);
};

}  // namespace heddle::algorithms::kmeans
