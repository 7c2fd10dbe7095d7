#include "core/os/cpu_quota.hpp"

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

namespace heddle::core {

std::uint32_t cpu_quota(const std::filesystem::path& root) {
    std::filesystem::path group;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (constexpr std::string_view unified = "0::/"; line.starts_with(unified)) {
            group = std::filesystem::path(line.substr(unified.size())).relative_path();
        }
    }
    // The quota of every group above binds too.
    std::uint64_t least = std::numeric_limits<std::uint32_t>::max();
    for (;; group = group.parent_path()) {
        std::ifstream limit(root / "sys/fs/cgroup" / group / "cpu.max");
        limit.imbue(std::locale::classic());
        std::uint64_t quota = 0;  // "max" for none.
        std::uint64_t period = 0;
        if (limit >> quota >> period && quota != 0 && period != 0) {
            least = std::min(least, ((quota - 1) / period) + 1);
        }
        if (group.empty()) {
            return static_cast<std::uint32_t>(least);
        }
    }
}

}  // namespace heddle::core
