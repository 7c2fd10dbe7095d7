#include "core/os/cpu_quota.hpp"

#include <limits>

namespace heddle::core {

std::uint32_t cpu_quota(const std::filesystem::path& /*root*/) {
    return std::numeric_limits<std::uint32_t>::max();
}

}  // namespace heddle::core
