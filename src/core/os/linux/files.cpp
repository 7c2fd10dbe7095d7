#include "core/os/files.hpp"

#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <random>
#include <system_error>
#include <utility>

namespace heddle::core {

namespace fs = std::filesystem;

namespace {

// Found at load, since the loader's name for the file may be relative to a working folder that changes later.
const fs::path* const own_folder = [] {
    static const char anchor = 0;
    Dl_info info{};
    link_map* own = nullptr;
    dladdr1(&anchor, &info, reinterpret_cast<void**>(&own), RTLD_DL_LINKMAP);
    const bool is_library = own != nullptr && *own->l_name != '\0';
    std::error_code ignored;
    return new fs::path(fs::canonical(is_library ? own->l_name : "/proc/self/exe", ignored).parent_path());
}();

}  // namespace

const char list_separator = ':';
const char* const home_variable = "HOME";

std::optional<std::string> environment_if_set(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Heddle never changes the environment.
    return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

fs::path user_folder(UserFolder kind) {
    const bool is_cache = kind == UserFolder::cache;
    // The XDG specification says to ignore a relative path.
    if (const fs::path base = environment(is_cache ? "XDG_CACHE_HOME" : "XDG_DATA_HOME"); base.is_absolute()) {
        return base / "heddle";
    }
    const fs::path home = environment(home_variable);
    return home.empty() ? home : home / (is_cache ? ".cache" : ".local/share") / "heddle";
}

fs::path folder_of_heddle() {
    return *own_folder;
}

fs::path absolute_path(const fs::path& path) {
    return fs::absolute(path);
}

fs::path resolved(const fs::path& path) {
    std::error_code ignored;
    return fs::canonical(path, ignored);
}

fs::path target_of(const fs::path& path) {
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

// libstdc++'s directory_iterator ends the process where memory is short.
std::vector<std::string> names_in(const fs::path& folder) {
    std::vector<std::string> names;
    const std::unique_ptr<DIR, void (*)(DIR*)> listing(opendir(folder.c_str()), [](DIR* open) { closedir(open); });
    while (const dirent* entry = listing ? readdir(listing.get()) : nullptr) {
        if (const std::string_view name = entry->d_name; name != "." && name != "..") {
            names.emplace_back(name);
        }
    }
    return names;
}

bool is_higher_version(const fs::path& one, const fs::path& other) {
    return strverscmp(one.c_str(), other.c_str()) > 0;
}

std::optional<std::string> read_file(const fs::path& path, std::uint64_t most_bytes) {
    const std::unique_ptr<std::FILE, void (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                                [](std::FILE* open) { (void)std::fclose(open); });
    if (!file) {
        return std::nullopt;
    }
    if (struct stat status{}; fstat(fileno(file.get()), &status) == 0 && std::cmp_greater(status.st_size, most_bytes)) {
        errno = EFBIG;
        return std::nullopt;
    }
    std::string contents;
    std::array<char, 16384> piece{};
    while (std::feof(file.get()) == 0) {
        contents.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
        if (std::ferror(file.get()) != 0) {
            return std::nullopt;
        }
        if (contents.size() > most_bytes) {
            errno = EFBIG;
            return std::nullopt;
        }
    }
    return contents;
}

bool may_write(const fs::path& path) {
    return access(path.c_str(), W_OK) == 0;
}

void replace_file(const fs::path& path, std::string_view contents, Keeping keeping) {
    // Not mkstemp, whose files ignore the umask.
    std::random_device random;
    const std::string name =
        fmt::format("{}.{:08x}{:08x}", path.filename().string().substr(0, NAME_MAX - 17), random(), random());
    const fs::path temporary = path.parent_path() / name;
    const int file = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file < 0) {
        throw std::system_error(errno, std::generic_category());
    }
    int error = 0;
    while (error == 0 && !contents.empty()) {
        if (const ssize_t written = write(file, contents.data(), contents.size()); written >= 0) {
            contents.remove_prefix(written);
        } else if (errno != EINTR) {
            error = errno;
        }
    }
    if (struct stat old{}; keeping == Keeping::precious && stat(path.c_str(), &old) == 0) {
        fchmod(file, old.st_mode);
    }
    if (keeping == Keeping::precious && error == 0 && fsync(file) != 0) {
        error = errno;
    }
    if (close(file) != 0 || (error == 0 && std::rename(temporary.c_str(), path.c_str()) != 0)) {
        error = errno;
    }
    if (error != 0) {
        unlink(temporary.c_str());
        throw std::system_error(error, std::generic_category());
    }
}

FolderLock::FolderLock(const fs::path& folder) {
    const int file = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    while (file < 0 || flock(file, LOCK_EX) != 0) {
        if (const int error = errno; error != EINTR || file < 0) {
            close(file);
            throw std::system_error(error, std::generic_category());
        }
    }
    file_ = file;
}

FolderLock::~FolderLock() {
    // A child that was forked meanwhile would keep it past the close.
    flock(static_cast<int>(file_), LOCK_UN);
    close(static_cast<int>(file_));
}

}  // namespace heddle::core
