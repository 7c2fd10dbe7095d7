#include "core/saving.hpp"

#include <cerrno>
#include <system_error>

#include "core/error.hpp"
#include "core/os/files.hpp"

namespace heddle::core {

namespace fs = std::filesystem;

bool is_no_plain_file(const fs::path& path) {
    std::error_code ignored;
    const fs::file_status status = fs::status(path, ignored);
    return fs::exists(status) && !fs::is_regular_file(status);
}

void save_file(const char* kind, const fs::path& path, std::string_view contents) try {
    if (is_no_plain_file(path)) {
        fail(HEDDLE_ERROR_ARGUMENT, "Cannot write the {} {}: it exists and is not a regular file.", kind,
             path.string());
    }
    const fs::path file = target_of(path);
    if (!may_write(file) && errno != ENOENT) {  // The rename would not ask.
        throw std::system_error(errno, std::generic_category());
    }
    replace_file(file, contents, Keeping::precious);
} catch (const std::system_error& error) {
    fail(HEDDLE_ERROR_ARGUMENT, "Cannot write the {} {}: {}.", kind, path.string(), error.code().message());
}

}  // namespace heddle::core
