#include "core/files.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <random>
#include <sstream>
#include <system_error>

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

std::string environment(const char* name) {
    const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): Heddle never changes the environment.
    return value == nullptr ? "" : value;
}

std::vector<fs::path> environment_paths(const char* name) {
    std::vector<fs::path> paths;
    std::istringstream list(environment(name));
    for (std::string entry; std::getline(list, entry, ':');) {
        if (!entry.empty()) {
            paths.emplace_back(entry);
        }
    }
    return paths;
}

fs::path user_folder(const char* variable, std::string_view under_home) {
    // The XDG specification says to ignore a relative path.
    if (const fs::path base = environment(variable); base.is_absolute()) {
        return base / "heddle";
    }
    const fs::path home = environment("HOME");
    return home.empty() ? home : home / under_home / "heddle";
}

fs::path folder_of_heddle() {
    return *own_folder;
}

std::optional<std::string> read_file(const fs::path& path) {
    const std::unique_ptr<std::FILE, void (*)(std::FILE*)> file(std::fopen(path.c_str(), "rbe"),
                                                                [](std::FILE* open) { (void)std::fclose(open); });
    if (!file) {
        return std::nullopt;
    }
    std::string contents;
    std::array<char, 16384> piece{};
    while (std::feof(file.get()) == 0) {
        contents.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
        if (std::ferror(file.get()) != 0) {
            return std::nullopt;
        }
    }
    return contents;
}

void replace_file(const fs::path& path, std::string_view contents, Keeping keeping) {
    // Not mkstemp, whose files ignore the umask.
    std::random_device random;
    const std::string temporary = fmt::format("{}.{:08x}{:08x}", path.string(), random(), random());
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
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        if (entry->path().filename().string().starts_with(prefix)) {
            entries.push_back(entry->path());
        }
    }
    std::ranges::sort(entries,
                      [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) > 0; });
    return entries;
}

}  // namespace heddle::core
