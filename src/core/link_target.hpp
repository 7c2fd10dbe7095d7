#pragma once

#include <cerrno>
#include <filesystem>
#include <system_error>

namespace heddle::core {

/// The file that a link leads to, even if it does not exist yet. Throws std::system_error.
inline std::filesystem::path target_of(const std::filesystem::path& path) {
    namespace fs = std::filesystem;
    constexpr int most_links = 40;
    fs::path target = fs::weakly_canonical(fs::absolute(path));
    for (int links = 0; fs::is_symlink(target); ++links) {
        if (links == most_links) {
            throw std::system_error(ELOOP, std::generic_category());
        }
        target = fs::weakly_canonical(target.parent_path() / fs::read_symlink(target));
    }
    return target;
}

}  // namespace heddle::core
