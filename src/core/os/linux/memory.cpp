#include "core/os/memory.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "core/os/linux/control_groups.hpp"

namespace heddle::core {

std::uint64_t physical_memory_bytes() {
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

std::uint64_t available_memory_bytes() {
    // In pages. The system's cache of files gives way, so it counts as free.
    std::uint64_t mapped = 0;
    std::uint64_t resident = 0;
    std::uint64_t data = 0;
    std::uint64_t other = 0;
    std::ifstream usage("/proc/self/statm");
    usage.imbue(std::locale::classic());
    usage >> mapped >> resident >> other >> other >> other >> data;
    const auto left = [](std::uint64_t limit, std::uint64_t pages) {
        return limit - std::min(limit, pages * static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)));
    };
    const auto limit_of = [](auto resource) {
        rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
        getrlimit(resource, &limit);
        return limit.rlim_cur;
    };
    std::uint64_t most = physical_memory_bytes();
    for (std::ifstream& file : control_group_files("/", "memory.max")) {
        if (std::uint64_t limit = 0; file >> limit) {
            most = std::min(most, limit);
        }
    }
    return std::min({left(most, resident), left(limit_of(RLIMIT_AS), mapped), left(limit_of(RLIMIT_DATA), data)});
}

// Before glibc 2.38, posix_memalign cannot reuse a block that it freed, so a stream of chunks would grow the heap.
void* allocate_aligned(std::size_t alignment, std::size_t bytes) {
    std::size_t room = bytes + alignment;
    auto* block = room < bytes ? nullptr : static_cast<void**>(std::malloc(room));
    if (block == nullptr) {
        return nullptr;
    }
    void* start = static_cast<void*>(block + 1);
    room -= sizeof(void*);
    static_cast<void**>(std::align(alignment, bytes, start, room))[-1] = static_cast<void*>(block);
    return start;
}

void free_aligned(void* start) {
    std::free(start == nullptr ? nullptr : static_cast<void**>(start)[-1]);
}

}  // namespace heddle::core
