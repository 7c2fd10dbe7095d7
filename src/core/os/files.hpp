// What each system does its own way with files, folders and the environment. All text is UTF-8.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::core {

std::optional<std::string> environment_if_set(const char* name);

/// Empty where it is not set.
inline std::string environment(const char* name) {
    return environment_if_set(name).value_or("");
}

/// Between the entries of a list such as PATH.
extern const char list_separator;

enum class UserFolder : std::uint8_t { cache, data };

/// Heddle's own, among the user's folders. Empty where `home_variable` is not set.
std::filesystem::path user_folder(UserFolder kind);
extern const char* const home_variable;

/// That of the library, or of the program that has it linked in. Empty if the system cannot tell.
std::filesystem::path folder_of_heddle();

// MinGW's std::filesystem follows no link and takes \\server\share for \server\share, so these stand in for its own.

std::filesystem::path absolute_path(const std::filesystem::path& path);
/// Its one name, however it is reached. Empty if it does not exist.
std::filesystem::path resolved(const std::filesystem::path& path);
/// The file that a link leads to, even if it does not exist yet. Throws std::system_error.
std::filesystem::path target_of(const std::filesystem::path& path);

/// In no order. None if the folder cannot be listed.
std::vector<std::string> names_in(const std::filesystem::path& folder);

/// Runs of digits count as numbers.
bool is_higher_version(const std::filesystem::path& one, const std::filesystem::path& other);

constexpr std::uint64_t most_file_bytes = std::uint64_t{256} << 20;

/// Null, with errno set, if it cannot be read. That is EFBIG past `most_bytes`, which a device or a pipe may
/// reach.
std::optional<std::string> read_file(const std::filesystem::path& path, std::uint64_t most_bytes = most_file_bytes);

/// Sets errno where it is false.
bool may_write(const std::filesystem::path& path);

/// A precious file is on the disk before it takes the old one's place. On Linux it keeps its permissions.
enum class Keeping : std::uint8_t { disposable, precious };

/// Readers see the old file or the whole new one. Throws std::system_error.
void replace_file(const std::filesystem::path& path, std::string_view contents, Keeping keeping = Keeping::disposable);

/// Waits for any thread or process that holds one on this folder. It leaves no file behind. Throws std::system_error.
class FolderLock {
public:
    explicit FolderLock(const std::filesystem::path& folder);
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock();

private:
    std::intptr_t file_;
};

}  // namespace heddle::core
