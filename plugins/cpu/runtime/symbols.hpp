// What compiled code can call and read.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace heddle::cpu::plugin {

struct ThreadView {
    std::array<std::uint32_t, 12> indices;  ///< threadIdx, blockIdx, blockDim and gridDim.
    std::byte* shared;
};

constexpr std::uint64_t shared_alignment = 256;

// Each path gives these two a meaning of its own. The headers call the first, with one of the numbers below.
constexpr const char* index_function = "__heddle_index";
constexpr const char* shared_function = "__heddle_shared";

constexpr unsigned thread_index = 0;
constexpr unsigned block_index = 3;
constexpr unsigned block_size = 6;
constexpr unsigned grid_size = 9;
constexpr unsigned lane_index = 12;

// The compiler adds calls of these.
constexpr const char* thread_function = "__heddle_thread";
constexpr const char* yield_function = "__heddle_yield";
constexpr const char* poll_function = "__heddle_poll";
constexpr const char* stack_check_function = "__heddle_check_stack";
constexpr const char* print_function = "__heddle_print";

/// Null for a name that the run time does not have.
void* runtime_symbol(std::string_view name);

bool waits_for_other_threads(std::string_view function);

}  // namespace heddle::cpu::plugin
