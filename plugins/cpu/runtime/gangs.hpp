// Runs the blocks of a kernel that is on the vector path. Its own code does all within a block.
#pragma once

#include <cstddef>
#include <cstdint>

#include "cpu/plugin_interface.hpp"

namespace heddle::cpu::plugin {

struct BlockView {
    static constexpr std::uint32_t nobody = ~0U;

    Extent block;
    Extent grid;
    std::byte* shared;
    std::byte* frames;  ///< Each gang's local arrays, and the values that it holds across barriers.

    // The kernel sets these if it stops.
    std::uint32_t stopped_thread = nobody;
    int line = 0;
    const char* file = nullptr;
    const char* expression = nullptr;  ///< Of the assertion that failed. Null after a trap.
};

/// Throws HEDDLE_ERROR_FAULT, with the block and thread, if one of them fails.
void run_vectorised_blocks(const Blocks& blocks);

}  // namespace heddle::cpu::plugin
