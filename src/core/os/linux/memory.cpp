#include "core/os/memory.hpp"

#include <unistd.h>

#include <cstdlib>

namespace heddle::core {

std::uint64_t physical_memory_bytes() {
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

void* allocate_aligned(std::size_t alignment, std::size_t bytes) {
    void* start = nullptr;
    return posix_memalign(&start, alignment, bytes) == 0 ? start : nullptr;
}

void free_aligned(void* start) {
    std::free(start);
}

}  // namespace heddle::core
