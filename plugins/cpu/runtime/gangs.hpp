// Runs the blocks of a kernel that is on the vector path. Its own code does all within a block.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "cpu/plugin_interface.hpp"

namespace heddle::cpu::plugin {

/// An atomic operation that a kernel has put off.
struct Deferred {
    std::uintptr_t address = ~std::uintptr_t{0};
    std::uint64_t operand = 0;
    void (*apply)(const Deferred*) = [](const Deferred*) {};
};

struct BlockView {
    static constexpr std::size_t most_deferred = 4;
    static constexpr std::uint32_t nobody = ~0U;

    Extent block;
    Extent grid;
    std::byte* shared;
    std::byte* frames;  ///< Each gang's local arrays, and the values that it holds across barriers.

    std::uint32_t last_block_x = 0;  ///< A kernel whose threads do not cooperate runs the blocks up to this one too.
    std::array<Deferred, most_deferred> deferred{};

    // The kernel sets these, and `block`, if it stops.
    std::uint32_t stopped_thread = nobody;
    int line = 0;
    const char* file = nullptr;
    const char* expression = nullptr;  ///< Of the assertion that failed. Null after a trap.
    bool is_out_of_step = false;       ///< See vector/emit/absences.hpp.
};

/// Throws HEDDLE_ERROR_FAULT, with the block and thread, if one of them fails.
void run_vectorised_blocks(const Blocks& blocks);

}  // namespace heddle::cpu::plugin
