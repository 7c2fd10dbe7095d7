#include "core/os/cpu_quota.hpp"

#include <algorithm>
#include <limits>

#include "core/os/linux/control_groups.hpp"

namespace heddle::core {

std::uint32_t cpu_quota(const std::filesystem::path& root) {
    std::uint64_t least = std::numeric_limits<std::uint32_t>::max();
    for (std::ifstream& limit : control_group_files(root, "cpu.max")) {
        std::uint64_t quota = 0;  // "max" for none.
        std::uint64_t period = 0;
        if (limit >> quota >> period && quota != 0 && period != 0) {
            least = std::min(least, ((quota - 1) / period) + 1);
        }
    }
    return static_cast<std::uint32_t>(least);
}

}  // namespace heddle::core
