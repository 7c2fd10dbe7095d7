#include "core/files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <sstream>
#include <system_error>

namespace heddle::core {

namespace fs = std::filesystem;

std::vector<fs::path> environment_paths(const char* name) {
    std::vector<fs::path> paths;
    std::istringstream list(environment(name));
    for (std::string entry; std::getline(list, entry, list_separator);) {
        if (!entry.empty()) {
            paths.emplace_back(entry);
        }
    }
    return paths;
}

void append(std::vector<fs::path>& paths, const std::vector<fs::path>& more) {
    paths.insert(paths.end(), more.begin(), more.end());
}

std::string cause_of_unread_file(std::uint64_t most_bytes) {
    return errno == EFBIG ? fmt::format("it is not a file of at most {} MiB", most_bytes >> 20)
                          : std::generic_category().message(errno);
}

bool is_file(const fs::path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool is_folder(const fs::path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

std::vector<fs::path> entries_named(const fs::path& folder, std::string_view prefix) {
    std::vector<fs::path> entries;
    for (const std::string& name : names_in(folder)) {
        if (name.starts_with(prefix)) {
            entries.push_back(folder / name);
        }
    }
    std::ranges::sort(entries, is_higher_version);
    return entries;
}

}  // namespace heddle::core
