// The ways to cut a reduction up. All keep to the order of order.cuh, and so give the same bytes.
#pragma once

#include <cstdint>

#include "algorithms/cells/candidates.hpp"

namespace heddle::algorithms::reductions {

struct Tactic {
    static constexpr std::uint64_t all_tiles = std::uint64_t{1} << 52;

    const char* name;
    /// How many tiles a CPU's task or a GPU's block adds up into one part. A power of two.
    std::uint64_t tiles;
    /// Whether a second kernel adds up the parts, so that few cross the bus.
    bool has_second_kernel = false;
    std::uint32_t narrower_by = 0;

    std::uint64_t parts_of(std::uint64_t cells) const;
};

/// `cells` is the upper end of a size class.
Menu<Tactic> menu_for(const core::Queue& queue, std::uint64_t cells, bool is_dot);

/// The memory that the parts take.
std::uint64_t workspace_of(const core::Queue& queue, const Tactic& tactic, std::uint64_t cells,
                           std::uint64_t part_bytes);

}  // namespace heddle::algorithms::reductions
