#include <windows.h>

#include <bit>

#include "monitor/system.hpp"

namespace heddle::monitor {

namespace fs = std::filesystem;

const char* const host_source = "Windows";
const char* const ticks_problem = "Windows does not tell the processor's times.";

std::optional<CpuTicks> cpu_ticks(const fs::path& /*root*/) {
    FILETIME idle{};
    FILETIME kernel{};  // It includes the idle time.
    FILETIME user{};
    if (GetSystemTimes(&idle, &kernel, &user) == 0) {
        return std::nullopt;
    }
    const std::uint64_t all = std::bit_cast<std::uint64_t>(kernel) + std::bit_cast<std::uint64_t>(user);
    return CpuTicks{.busy = all - std::bit_cast<std::uint64_t>(idle), .all = all};
}

core::Load host_memory(const fs::path& /*root*/) {
    core::Load load;
    if (MEMORYSTATUSEX status{.dwLength = sizeof status}; GlobalMemoryStatusEx(&status) != 0) {
        load.memory_bytes = static_cast<double>(status.ullTotalPhys);
        load.memory_used_bytes = static_cast<double>(status.ullTotalPhys - status.ullAvailPhys);
    }
    return load;
}

fs::path jetson_gpu_folder(const fs::path& /*root*/) {
    return {};
}

core::Load jetson_load(const fs::path& /*folder*/) {
    return {};
}

}  // namespace heddle::monitor
