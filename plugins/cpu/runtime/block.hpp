// Runs blocks one after another, with a fiber for each thread that has to wait.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "cpu/plugin_interface.hpp"
#include "runtime/symbols.hpp"

namespace heddle::cpu::plugin {

/// Counting along x first.
Extent position_in(const Extent& extent, std::uint64_t index);

/// Throws HEDDLE_ERROR_FAULT, with the block and thread, if one of them fails.
void run_blocks(const Blocks& blocks);

// For the running thread of a kernel.
const ThreadView* running_thread();
/// Its number in its block.
std::uint32_t running_rank();
std::span<const std::byte> running_stack();
/// Ends the launch. The thread's frames are dropped with no unwinding, so they must own nothing.
[[noreturn]] void stop(std::string_view cause);
void yield();
/// Yields if the thread has called this so often that it may be spinning.
void poll();
void check_stack();
int barrier(int predicate);
std::uint32_t shuffle(std::uint32_t mask, std::uint32_t value, std::uint32_t source_lane);
std::uint32_t ballot(std::uint32_t mask, int predicate);
std::uint32_t active_mask();
void fail_assertion(const char* expression, const char* file, int line);
void trap();

}  // namespace heddle::cpu::plugin
