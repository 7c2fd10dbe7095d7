// Shared libraries that are opened at run time. None is ever closed.
#pragma once

#include <filesystem>
#include <string>

namespace heddle::core {

struct OpenedLibrary {
    void* handle = nullptr;
    std::string problem;     ///< Why there is no handle.
    bool is_absent = false;  ///< Else a file was found, and does not load.
};

/// One that a driver installs. On Windows, that is in System32 and nowhere else.
OpenedLibrary open_system_library(const char* name);

/// By its absolute path, or by a bare name that the loader knows. Windows does not try the working folder.
OpenedLibrary open_library(const std::filesystem::path& file);

/// Null if it has none.
void* symbol_in(void* library, const char* name);

/// The library in which `address` lies. Empty if there is none.
std::filesystem::path library_holding(const void* address);

}  // namespace heddle::core
