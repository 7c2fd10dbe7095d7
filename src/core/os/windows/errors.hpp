#pragma once

#include <windows.h>

#include <system_error>

namespace heddle::core {

/// As an errno, since the text of Windows' own category is not UTF-8.
inline std::error_code last_error() {
    const auto condition = [] {
        switch (GetLastError()) {
            case ERROR_FILE_NOT_FOUND:
            case ERROR_PATH_NOT_FOUND:
            case ERROR_BAD_NETPATH:
            case ERROR_BAD_NET_NAME: return std::errc::no_such_file_or_directory;
            case ERROR_ACCESS_DENIED:
            case ERROR_WRITE_PROTECT: return std::errc::permission_denied;
            case ERROR_SHARING_VIOLATION:
            case ERROR_LOCK_VIOLATION: return std::errc::device_or_resource_busy;
            case ERROR_DISK_FULL:
            case ERROR_HANDLE_DISK_FULL: return std::errc::no_space_on_device;
            case ERROR_INVALID_NAME:
            case ERROR_INVALID_PARAMETER: return std::errc::invalid_argument;
            case ERROR_FILENAME_EXCED_RANGE: return std::errc::filename_too_long;
            default: return std::errc::io_error;
        }
    };
    return std::make_error_code(condition());
}

}  // namespace heddle::core
