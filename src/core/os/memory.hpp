#pragma once

#include <cstddef>
#include <cstdint>

namespace heddle::core {

std::uint64_t physical_memory_bytes();

/// Null if the system refuses.
void* allocate_aligned(std::size_t alignment, std::size_t bytes);
void free_aligned(void* start);

}  // namespace heddle::core
