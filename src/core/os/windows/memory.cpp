#include "core/os/memory.hpp"

#include <malloc.h>
#include <windows.h>

#include <algorithm>
#include <limits>

namespace heddle::core {

std::uint64_t physical_memory_bytes() {
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return status.ullTotalPhys;
}

std::uint64_t available_memory_bytes() {
    MEMORYSTATUSEX status{.dwLength = sizeof status};
    GlobalMemoryStatusEx(&status);
    return std::min(status.ullAvailPhys, status.ullAvailPageFile);
}

void* allocate_aligned(std::size_t alignment, std::size_t bytes) {
    // The C library adds its padding to the size, which must not wrap.
    return bytes > std::numeric_limits<std::size_t>::max() / 2 ? nullptr : _aligned_malloc(bytes, alignment);
}

void free_aligned(void* start) {
    _aligned_free(start);
}

}  // namespace heddle::core
