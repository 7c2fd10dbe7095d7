// Files that a user asks for by name.
#pragma once

#include <filesystem>
#include <string_view>

namespace heddle::core {

/// Whether a write would do away with a pipe or with /dev/null, since a file is replaced by a rename.
bool is_no_plain_file(const std::filesystem::path& path);

/// `kind` is what a refusal calls it, such as "trace".
void save_file(const char* kind, const std::filesystem::path& path, std::string_view contents);

}  // namespace heddle::core
