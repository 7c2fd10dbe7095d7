#include "core/os/library.hpp"

#include <fmt/core.h>
#include <windows.h>

#include <array>

#include "core/files.hpp"
#include "core/os/windows/text.hpp"

namespace heddle::core {
namespace {

namespace fs = std::filesystem;

std::string describe(DWORD error) {
    // Windows' own text for this one has a blank for the file's name.
    if (error == ERROR_BAD_EXE_FORMAT) {
        return "It is not a DLL for 64-bit Windows";
    }
    std::array<wchar_t, 512> buffer{};
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, error, 0, buffer.data(),
                   static_cast<DWORD>(buffer.size()), nullptr);
    const std::string text = to_utf8(buffer.data());
    return text.substr(0, text.find_last_not_of(". \r\n") + 1);
}

OpenedLibrary open_with(fs::path file, DWORD search) {
    // Else a damaged file opens a dialog.
    DWORD callers_mode = 0;
    SetThreadErrorMode(SEM_FAILCRITICALERRORS, &callers_mode);
    HMODULE handle = LoadLibraryExW(file.make_preferred().c_str(), nullptr, search);
    const DWORD error = GetLastError();
    SetThreadErrorMode(callers_mode, nullptr);
    if (handle != nullptr) {
        return {handle};
    }
    return {nullptr, fmt::format("{}: {} (error {})", file.string(), describe(error), error),
            error == ERROR_MOD_NOT_FOUND};
}

}  // namespace

OpenedLibrary open_system_library(const char* name) {
    OpenedLibrary library = open_with(name, LOAD_LIBRARY_SEARCH_SYSTEM32);
    // The error is the same where one that it needs is absent.
    library.is_absent = library.is_absent && !is_file(fs::path(wide_text(GetSystemDirectoryW)) / name);
    return library;
}

OpenedLibrary open_library(const fs::path& file) {
    return open_with(
        file, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS | (file.has_parent_path() ? LOAD_LIBRARY_SEARCH_DLL_LOAD_DIR : 0));
}

void* symbol_in(void* library, const char* name) {
    return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

fs::path library_holding(const void* address) {
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       static_cast<const wchar_t*>(address), &module);
    return address == nullptr || module == nullptr ? std::wstring() : file_of(module);
}

}  // namespace heddle::core
