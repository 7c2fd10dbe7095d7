#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

namespace heddle::core {

/// The file of that name in this process's control group, and in each above it, whose limits bind too.
inline std::vector<std::ifstream> control_group_files(const std::filesystem::path& root, const char* name) {
    std::filesystem::path group;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (constexpr std::string_view unified = "0::/"; line.starts_with(unified)) {
            group = std::filesystem::path(line.substr(unified.size())).relative_path();
        }
    }
    std::vector<std::ifstream> files;
    for (;; group = group.parent_path()) {
        files.emplace_back(root / "sys/fs/cgroup" / group / name).imbue(std::locale::classic());
        if (group.empty()) {
            return files;
        }
    }
}

}  // namespace heddle::core
