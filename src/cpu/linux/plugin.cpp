#include "cpu/plugin.hpp"

#include <dlfcn.h>

#include <atomic>
#include <filesystem>
#include <memory>
#include <string_view>

#include "core/files.hpp"

namespace heddle::cpu {
namespace {

namespace fs = std::filesystem;

struct Plugin {
    const plugin::Functions& functions;
    std::string identity;
};

fs::path plugin_file() {
    // The second form is for a program in bin/ that has the library linked in.
    const fs::path file = core::folder_of_heddle() / "libheddle-cpu.so";
    for (const fs::path& candidate : {file, file.parent_path() / "../lib" / file.filename()}) {
        if (core::is_file(candidate)) {
            return fs::canonical(candidate);
        }
    }
    core::fail(HEDDLE_ERROR_NO_COMPILER,
               "Cannot compile a kernel for the CPU: the plug-in {} is absent. Copy it there from Heddle's package. To "
               "build it, run ./dev build, or install libclang-19-dev, llvm-19-dev, libboost-context-dev, zlib1g-dev "
               "and libzstd-dev and run CMake again. The built-ins work without it.",
               file.string());
}

Plugin open_plugin() {
    const core::ForkGate::Pass pass(loader_gate);
    const fs::path file = plugin_file();
    void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* entry = library == nullptr ? nullptr : dlsym(library, plugin::entry_name);
    if (entry == nullptr) {
        core::fail(HEDDLE_ERROR_NO_COMPILER, "Cannot load the CPU's compiler: {}. Install Heddle again.", dlerror());
    }
    const plugin::Functions& functions = *reinterpret_cast<const plugin::Functions* (*)()>(entry)();
    if (std::string_view(functions.version) != HEDDLE_VERSION) {
        core::fail(HEDDLE_ERROR_NO_COMPILER,
                   "{} is of Heddle {}, but the library is {}. Install both from one release.", file.string(),
                   functions.version, HEDDLE_VERSION);
    }
    // Taken now, since the file may be replaced while the process goes on with this build.
    return {functions,
            fmt::format("{} {} {} {}", file.string(), fs::file_size(file),
                        fs::last_write_time(file).time_since_epoch().count(), reply_of(functions.processor))};
}

/// Takes no lock, so that a forked child finds none held. Of two threads that open it at once, one's result is kept.
const Plugin& opened_plugin() {
    static constinit std::atomic<const Plugin*> opened = nullptr;
    if (opened == nullptr) {
        auto fresh = std::make_unique<const Plugin>(open_plugin());
        if (const Plugin* none = nullptr; opened.compare_exchange_strong(none, fresh.get())) {
            return *fresh.release();
        }
    }
    return *opened;
}

}  // namespace

const std::string& plugin_identity() {
    return opened_plugin().identity;
}

const plugin::Functions& plugin_functions() {
    return opened_plugin().functions;
}

}  // namespace heddle::cpu
