#include "core/saving.hpp"

#include <cerrno>
#include <optional>
#include <system_error>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"

namespace heddle::core {

namespace fs = std::filesystem;

namespace {

/// errno has no value for it.
class NoPlainFile final : public std::error_category {
    const char* name() const noexcept override { return "heddle"; }
    std::string message(int /*code*/) const override { return "it exists and is not a regular file"; }
};

constinit const NoPlainFile no_plain_file;

}  // namespace

fs::path writable_target(const fs::path& path) {
    // A file is replaced by a rename, which would do away with a pipe or /dev/null, and not ask for permission.
    std::error_code ignored;
    if (const fs::file_status status = fs::status(path, ignored); fs::exists(status) && !fs::is_regular_file(status)) {
        throw std::system_error(1, no_plain_file);
    }
    fs::path file = target_of(path);
    if (!may_write(file.parent_path()) || (!may_write(file) && errno != ENOENT)) {
        throw std::system_error(errno, std::generic_category());
    }
    return file;
}

void save_file(const char* kind, const fs::path& path, std::string_view contents) try {
    replace_file(writable_target(path), contents, Keeping::precious);
} catch (const std::system_error& error) {
    fail(HEDDLE_ERROR_FILE, "Cannot write the {} {}: {}.", kind, path.string(), error.code().message());
}

std::string load_file(const char* kind, const fs::path& path, std::uint64_t most_bytes) {
    std::optional<std::string> contents = read_file(path, most_bytes);
    if (!contents) {
        const heddle_status status = errno == ENOENT ? HEDDLE_ERROR_NOT_FOUND : HEDDLE_ERROR_FILE;
        const std::string cause = cause_of_unread_file(most_bytes);
        fail(status, "Cannot read the {} {}: {}.", kind, path.string(), cause);
    }
    return *std::move(contents);
}

}  // namespace heddle::core
