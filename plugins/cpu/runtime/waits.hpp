// The rules by which a block's waiting threads go on.
#pragma once

#include <cstdint>
#include <span>

namespace heddle::cpu::plugin {

constexpr std::uint32_t warp_threads = 32;

struct Wait {
    enum class For : std::uint8_t { nothing, barrier, shuffle, ballot, active_mask, ever };

    For what = For::nothing;  ///< `ever` once the thread has returned.
    std::uint32_t mask = 0;
    std::uint32_t value = 0;
    std::uint32_t source_lane = 0;
    const void* site = nullptr;  ///< Of a call of __activemask().
    std::uint32_t result = 0;
};

/// Gives their results to the threads whose wait is over. Says whether any thread can run.
bool end_waits(std::span<Wait> block);

}  // namespace heddle::cpu::plugin
