#include "gdal/watched_file.hpp"

#include <cpl_vsi.h>

#include <atomic>
#include <cerrno>
#include <cstring>
#include <memory>
#include <system_error>

#include "support/failure.hpp"

namespace heddle::gdal {
namespace {

constexpr const char* prefix = "/vsiheddle/";

std::atomic<int> first_errno{0};

template <class Result>
Result noted(Result result, Result success) {
    if (int none = 0; result != success) {
        first_errno.compare_exchange_strong(none, errno == 0 ? EIO : errno);
    }
    return result;
}

VSILFILE* file_of(void* handle) {
    return static_cast<VSILFILE*>(handle);
}

int install() {
    const std::unique_ptr<VSIFilesystemPluginCallbacksStruct, decltype(&VSIFreeFilesystemPluginCallbacksStruct)> calls(
        VSIAllocFilesystemPluginCallbacksStruct(), VSIFreeFilesystemPluginCallbacksStruct);
    calls->stat = [](void*, const char* path, VSIStatBufL* facts, int flags) { return VSIStatExL(path, facts, flags); };
    calls->open = [](void*, const char* path, const char* mode) -> void* {
        VSILFILE* file = VSIFOpenL(path, mode);
        noted(file == nullptr && std::strchr(mode, 'w') != nullptr, false);
        return file;
    };
    calls->tell = [](void* file) { return VSIFTellL(file_of(file)); };
    calls->eof = [](void* file) { return VSIFEofL(file_of(file)); };
    calls->read = [](void* file, void* bytes, size_t size, size_t count) {
        return VSIFReadL(bytes, size, count, file_of(file));
    };
    // Any of these may be the one that empties a buffer.
    calls->seek = [](void* file, vsi_l_offset offset, int whence) {
        return noted(VSIFSeekL(file_of(file), offset, whence), 0);
    };
    calls->write = [](void* file, const void* bytes, size_t size, size_t count) {
        return size == 0 ? 0 : noted(VSIFWriteL(bytes, size, count, file_of(file)), count);
    };
    calls->flush = [](void* file) { return noted(VSIFFlushL(file_of(file)), 0); };
    calls->truncate = [](void* file, vsi_l_offset size) { return noted(VSIFTruncateL(file_of(file), size), 0); };
    calls->close = [](void* file) { return noted(VSIFCloseL(file_of(file)), 0); };
    return VSIInstallPluginHandler(prefix, calls.get());
}

}  // namespace

std::string watched(const char* path) {
    [[maybe_unused]] static const int installed = install();
    return prefix + std::string(path);
}

void check_watched_files() {
    if (first_errno != 0) {
        cli::fail("{}. No output was changed", std::generic_category().message(first_errno));
    }
}

}  // namespace heddle::gdal
