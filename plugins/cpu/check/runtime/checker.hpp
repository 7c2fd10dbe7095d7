// The state of the checks on one worker, and what instrumented code calls.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "check/runtime/bounds.hpp"
#include "check/runtime/divergence.hpp"
#include "check/runtime/order.hpp"
#include "check/runtime/races.hpp"

namespace heddle::cpu::plugin::check {

/// While it lives, it gets the calls of its thread's kernel.
struct Checker {
    Checker(const Blocks& launched, std::span<const std::byte> shared);
    Checker(const Checker&) = delete;
    Checker& operator=(const Checker&) = delete;

    void begin_block();

    const Blocks& blocks;
    bool has_shared_memory;
    Bounds bounds;
    Order order;
    Races races;
    Divergence divergence;
    /// What each thread's latest read and write were in, for a race's message.
    std::vector<std::array<Origin, 2>> latest;
    std::string failure;
};

/// Null for a name that is none of the hooks.
void* hook_named(std::string_view name);

}  // namespace heddle::cpu::plugin::check
