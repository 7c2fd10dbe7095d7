#pragma once

#include <cstdint>

namespace heddle::algorithms::kmeans {

/// Which cells may be copied, so that later passes read less.
enum class Copies : std::uint8_t {
    none,
    some,  ///< Those near the boundaries.
    // For Lloyd's algorithm on the CPU: those, and all the cells in the order of their bins.
    early,  ///< Once it has had to read them all again twice.
    late,   ///< Once such reads have cost about as much as the copy will.
};

/// A copy of some cells holds at most one in so many of those it is taken from.
constexpr std::uint64_t least_shrinking = 4;

/// One way to run k-means. Nothing here changes a result.
struct Tactic {
    static constexpr std::uint32_t every_thread = UINT32_MAX;

    const char* name = "";
    Copies copies = Copies::some;
    /// Multiplies the first pass's bins. It must be 1 for the optimum, which reports how many passes it took.
    std::uint32_t fineness = 1;

    // On the CPU.
    std::uint32_t task_cells = 1U << 15;
    std::uint32_t most_threads = every_thread;
    std::uint32_t narrower_by = 0;

    // On a GPU.
    std::uint32_t tally_blocks_per_unit = 1;
    std::uint32_t most_cached_bins = 2048;
};

}  // namespace heddle::algorithms::kmeans
