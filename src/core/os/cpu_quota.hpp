#pragma once

#include <cstdint>
#include <filesystem>

namespace heddle::core {

/// The CPUs' worth of time that cgroup v2 grants this process, rounded up, as after `docker run --cpus 2`. The largest
/// value where there is no quota. `root` holds proc/ and sys/.
std::uint32_t cpu_quota(const std::filesystem::path& root = "/");

}  // namespace heddle::core
