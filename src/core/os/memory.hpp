#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::core {

std::uint64_t physical_memory_bytes();

/// What this process could still take, under the system's memory and its own limits.
std::uint64_t available_memory_bytes();

/// Null if the system refuses.
void* allocate_aligned(std::size_t alignment, std::size_t bytes);
void free_aligned(void* start);

}  // namespace heddle::core
