// What kernels can reach besides buffers, noted so that checked mode can tell a pointer into it from a wild one.
#pragma once

#include <cstdlib>

#include "cpu/live_ranges.hpp"

namespace heddle::cpu::plugin {

inline LiveRanges<struct KernelHeap> kernel_heap;
/// The variables and constants of each loaded object.
inline LiveRanges<struct ModuleData> module_data;

/// A kernel's malloc.
inline void* allocate(std::size_t size) noexcept {
    auto* start = static_cast<std::byte*>(std::malloc(size));
    try {
        if (start != nullptr) {
            kernel_heap.add({start, size});
        }
        return start;
    } catch (const std::bad_alloc&) {
        std::free(start);
        return nullptr;
    }
}

inline void deallocate(std::byte* start) {
    kernel_heap.remove(start);
    std::free(start);
}

}  // namespace heddle::cpu::plugin
