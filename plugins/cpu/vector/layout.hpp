// How a block's threads are dealt into gangs. A gang is the threads that run as the lanes of one vector.
#pragma once

#include <cstdint>

#include "cpu/plugin_interface.hpp"

namespace heddle::cpu::plugin {

struct Layout {
    /// Gangs lie along x and never span rows, so that threadIdx.y and .z are the same in all of their lanes. Where that
    /// would not do, this is the block as one long row.
    Extent rows{};
    std::uint32_t width = 0;
    /// Where blocks need not run one after another, a row of gangs goes on through the blocks beside it, along memory.
    bool runs_across_blocks = false;

    std::uint32_t gangs_in_row() const { return ((rows[0] - 1) / width) + 1; }
    std::uint32_t gangs() const { return gangs_in_row() * rows[1] * rows[2]; }
    bool has_partial_gangs() const { return rows[0] % width != 0; }
};

/// With `needs_warps`, each gang is one of the GPU's warps. Otherwise it has at most `best_width` lanes.
Layout layout_for(const Extent& block, bool needs_warps, std::uint32_t best_width);

}  // namespace heddle::cpu::plugin
