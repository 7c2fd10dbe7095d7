// Files that a user asks for by name.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace heddle::core {

/// The file that a write to `path` would replace. Throws std::system_error if it cannot or should not.
std::filesystem::path writable_target(const std::filesystem::path& path);

/// `kind` is what a refusal calls it, such as "trace".
void save_file(const char* kind, const std::filesystem::path& path, std::string_view contents);
std::string load_file(const char* kind, const std::filesystem::path& path, std::uint64_t most_bytes);

}  // namespace heddle::core
