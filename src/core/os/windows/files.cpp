#include "core/os/files.hpp"

#include <fmt/core.h>
#include <io.h>
#include <windows.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <random>

#include "core/os/library.hpp"
#include "core/os/windows/errors.hpp"
#include "core/os/windows/text.hpp"

namespace heddle::core {

namespace fs = std::filesystem;

namespace {

/// It lets others replace or delete the file meanwhile, and no child process inherits it.
class File {
public:
    File(const fs::path& path, DWORD access, DWORD creation, DWORD flags = FILE_ATTRIBUTE_NORMAL)
        : handle_(CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              creation, flags, nullptr)) {}
    File(const File&) = delete;
    File& operator=(const File&) = delete;
    ~File() {
        if (is_open()) {
            CloseHandle(handle_);
        }
    }

    bool is_open() const { return handle_ != INVALID_HANDLE_VALUE; }
    HANDLE handle() const { return handle_; }

private:
    HANDLE handle_;
};

/// Windows refuses to replace a file that a reader or a virus scanner has open, or to open one that is being deleted.
/// Both pass in a moment, and neither can be told from a lack of rights.
template <class Attempt>
std::error_code with_patience(const Attempt& attempt) {
    constexpr ULONGLONG patience_ms = 2000;
    const ULONGLONG start = GetTickCount64();
    while (!attempt()) {
        const std::error_code error = last_error();
        const bool may_pass = error == std::errc::permission_denied || error == std::errc::device_or_resource_busy;
        if (!may_pass || GetTickCount64() - start > patience_ms) {
            return error;
        }
        Sleep(1);
    }
    return {};
}

std::error_code write_new_file(const fs::path& path, std::string_view contents, Keeping keeping) {
    const File file(path, GENERIC_WRITE, CREATE_NEW);
    if (!file.is_open()) {
        return last_error();
    }
    for (DWORD written = 0; !contents.empty(); contents.remove_prefix(written)) {
        const auto piece = static_cast<DWORD>(std::min<std::size_t>(contents.size(), 1 << 24));
        if (WriteFile(file.handle(), contents.data(), piece, &written, nullptr) == 0) {
            return last_error();
        }
    }
    return keeping == Keeping::precious && FlushFileBuffers(file.handle()) == 0 ? last_error() : std::error_code();
}

}  // namespace

const char list_separator = ';';
const char* const home_variable = "LOCALAPPDATA";

std::optional<std::string> environment_if_set(const char* name) {
    // Not getenv, which reads a copy that misses what .NET sets, in a code page that lacks most letters.
    const std::wstring wide_name = fs::path(name).native();
    if (GetEnvironmentVariableW(wide_name.c_str(), nullptr, 0) == 0) {
        return std::nullopt;
    }
    return to_utf8(wide_text(
        [&](wchar_t* buffer, DWORD size) { return GetEnvironmentVariableW(wide_name.c_str(), buffer, size); }));
}

fs::path user_folder(UserFolder kind) {
    const fs::path local = environment(home_variable);
    if (local.empty()) {
        return {};
    }
    return kind == UserFolder::cache ? local / "heddle" / "cache" : local / "heddle";
}

fs::path folder_of_heddle() {
    return resolved(library_holding(&list_separator)).parent_path();
}

fs::path absolute_path(const fs::path& path) {
    return wide_text(
        [&](wchar_t* buffer, DWORD size) { return GetFullPathNameW(path.c_str(), size, buffer, nullptr); });
}

fs::path resolved(const fs::path& path) {
    const File file(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file.is_open()) {
        return {};
    }
    const std::wstring name = wide_text(
        [&](wchar_t* buffer, DWORD size) { return GetFinalPathNameByHandleW(file.handle(), buffer, size, 0); });
    if (constexpr std::wstring_view share = LR"(\\?\UNC\)"; name.starts_with(share)) {
        return LR"(\\)" + name.substr(share.size());
    }
    // Some volumes, such as RAM disks, cannot give the name.
    constexpr std::wstring_view drive = LR"(\\?\)";
    return name.starts_with(drive) ? fs::path(name.substr(drive.size())) : absolute_path(path);
}

fs::path target_of(const fs::path& path) {
    // Only a link is opened, since an open file cannot be replaced.
    const DWORD attributes = GetFileAttributesW(path.c_str());
    const bool is_link = attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0;
    const fs::path target = is_link ? resolved(path) : fs::path();
    return target.empty() ? absolute_path(path) : target;
}

std::vector<std::string> names_in(const fs::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        names.push_back(entry->path().filename().string());
    }
    return names;
}

bool is_higher_version(const fs::path& one, const fs::path& other) {
    return CompareStringEx(LOCALE_NAME_INVARIANT, SORT_DIGITSASNUMBERS, one.c_str(), -1, other.c_str(), -1, nullptr,
                           nullptr, 0) == CSTR_GREATER_THAN;
}

std::optional<std::string> read_file(const fs::path& path, std::uint64_t most_bytes) {
    const File file(path, GENERIC_READ, OPEN_EXISTING);
    if (LARGE_INTEGER size{}; file.is_open() && GetFileSizeEx(file.handle(), &size) != 0 &&
                              static_cast<std::uint64_t>(size.QuadPart) > most_bytes) {
        errno = EFBIG;
        return std::nullopt;
    }
    std::string contents;
    std::array<char, 16384> piece{};
    for (DWORD size = 0; file.is_open() && ReadFile(file.handle(), piece.data(), sizeof piece, &size, nullptr) != 0;) {
        if (size == 0) {
            return contents;
        }
        if (contents.append(piece.data(), size).size() > most_bytes) {
            errno = EFBIG;
            return std::nullopt;
        }
    }
    errno = last_error().value();
    return std::nullopt;
}

bool may_write(const fs::path& path) {
    constexpr int writing = 2;
    return _waccess(path.c_str(), writing) == 0;
}

void replace_file(const fs::path& path, std::string_view contents, Keeping keeping) {
    std::random_device random;
    constexpr std::size_t longest_name = 255;
    fs::path temporary = path.parent_path() / path.filename().native().substr(0, longest_name - 17);
    temporary += fmt::format(".{:08x}{:08x}", random(), random());
    const DWORD flags = MOVEFILE_REPLACE_EXISTING | (keeping == Keeping::precious ? MOVEFILE_WRITE_THROUGH : 0);
    std::error_code error = write_new_file(temporary, contents, keeping);
    if (!error) {
        error = with_patience([&] { return MoveFileExW(temporary.c_str(), path.c_str(), flags) != 0; });
    }
    if (error) {
        DeleteFileW(temporary.c_str());
        throw std::system_error(error);
    }
}

// Windows cannot lock a folder. This file is shared with nobody, and goes even if its process is killed.
FolderLock::FolderLock(const fs::path& folder) {
    const fs::path path = folder / ".heddle-lock";
    const auto take = [&] {
        HANDLE handle = CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS,
                                    FILE_ATTRIBUTE_HIDDEN | FILE_FLAG_DELETE_ON_CLOSE, nullptr);
        file_ = std::bit_cast<std::intptr_t>(handle);
        return handle != INVALID_HANDLE_VALUE;
    };
    while (const std::error_code error = with_patience(take)) {
        if (error != std::errc::device_or_resource_busy) {
            throw std::system_error(error);
        }
    }
}

FolderLock::~FolderLock() {
    CloseHandle(std::bit_cast<HANDLE>(file_));
}

}  // namespace heddle::core
