// Files, folders and the environment, as compilers and the cache need them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::core {

/// Empty where it is not set.
std::string environment(const char* name);

/// The entries of a list such as PATH.
std::vector<std::filesystem::path> environment_paths(const char* name);

/// Heddle's folder under an XDG base folder, such as ("XDG_CACHE_HOME", ".cache"). Empty for a user with no home.
std::filesystem::path user_folder(const char* variable, std::string_view under_home);

/// That of the library, or of the program that has it linked in. Empty if the system cannot tell.
std::filesystem::path folder_of_heddle();

/// Null, with errno set, if it cannot be read.
std::optional<std::string> read_file(const std::filesystem::path& path);

/// A precious file keeps its permissions, and is on the disk before it takes the old one's place.
enum class Keeping : std::uint8_t { disposable, precious };

/// Readers see the old file or the whole new one. Throws std::system_error.
void replace_file(const std::filesystem::path& path, std::string_view contents, Keeping keeping = Keeping::disposable);

bool is_file(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);

/// Those in `folder` whose names begin with `prefix`, the highest version first. None if it cannot be listed.
std::vector<std::filesystem::path> entries_named(const std::filesystem::path& folder, std::string_view prefix);

}  // namespace heddle::core
