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

/// The headers declare this one, and the compiler defines it.
constexpr const char* index_function = "__heddle_index";

// The compiler adds calls of these.
constexpr const char* thread_function = "__heddle_thread";
constexpr const char* yield_function = "__heddle_yield";
constexpr const char* stack_check_function = "__heddle_check_stack";
constexpr const char* print_function = "__heddle_print";

/// Null for a name that the run time does not have.
void* runtime_symbol(std::string_view name);

bool waits_for_other_threads(std::string_view function);

}  // namespace heddle::cpu::plugin
