// Runs blocks one after another, with a fiber for each of their threads.
#pragma once

#include <cstdint>

#include "cpu/plugin_interface.hpp"
#include "runtime/symbols.hpp"

namespace heddle::cpu::plugin {

/// Throws HEDDLE_ERROR_FAULT, with the block and thread, if one of them fails.
void run_blocks(const Blocks& blocks);

// For the running thread of a kernel.
const ThreadView* running_thread();
void yield();
void check_stack();
int barrier(int predicate);
std::uint32_t shuffle(std::uint32_t mask, std::uint32_t value, std::uint32_t source_lane);
std::uint32_t ballot(std::uint32_t mask, int predicate);
std::uint32_t active_mask();
void fail_assertion(const char* expression, const char* file, int line);
void trap();

}  // namespace heddle::cpu::plugin
