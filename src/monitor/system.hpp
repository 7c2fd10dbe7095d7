// The loads that the system itself reports. On Linux, `root` holds proc/ and sys/.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "core/load.hpp"

namespace heddle::monitor {

/// What a message calls the source of the first two functions, and says where there are no ticks.
extern const char* const host_source;
extern const char* const ticks_problem;

/// Of all the machine's processors together, since it started.
struct CpuTicks {
    std::uint64_t busy = 0;
    std::uint64_t all = 0;
};

std::optional<CpuTicks> cpu_ticks(const std::filesystem::path& root);

/// Only the two figures of memory. Caches that can be dropped do not count as used.
core::Load host_memory(const std::filesystem::path& root);

/// The devfreq folder of a Jetson's GPU. Empty if there is none.
std::filesystem::path jetson_gpu_folder(const std::filesystem::path& root);

/// Only `busy` and the clock.
core::Load jetson_load(const std::filesystem::path& folder);

}  // namespace heddle::monitor
