// Files, folders and the environment, as compilers and the cache need them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "core/os/files.hpp"

namespace heddle::core {

/// The entries of a list such as PATH.
std::vector<std::filesystem::path> environment_paths(const char* name);

void append(std::vector<std::filesystem::path>& paths, const std::vector<std::filesystem::path>& more);

/// Why read_file has just failed, with no full stop.
std::string cause_of_unread_file(std::uint64_t most_bytes = most_file_bytes);

bool is_file(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);

/// Those in `folder` whose names begin with `prefix`, the highest version first. None if it cannot be listed.
std::vector<std::filesystem::path> entries_named(const std::filesystem::path& folder, std::string_view prefix);

}  // namespace heddle::core
