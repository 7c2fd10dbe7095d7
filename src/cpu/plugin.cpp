#include "cpu/plugin.hpp"

#include <dlfcn.h>

#include <atomic>
#include <filesystem>
#include <string_view>

#include "core/files.hpp"

namespace heddle::cpu {
namespace {

namespace fs = std::filesystem;

fs::path plugin_file() {
    // The second form is for a program in bin/ that has the library linked in.
    const fs::path file = core::folder_of_heddle() / "libheddle-cpu.so";
    for (const fs::path& candidate : {file, file.parent_path() / "../lib" / file.filename()}) {
        if (core::is_file(candidate)) {
            return candidate;
        }
    }
    core::fail(HEDDLE_ERROR_NO_COMPILER,
               "Cannot compile a kernel for the CPU: the plug-in {} is absent. Install libclang-19-dev, llvm-19-dev "
               "and libboost-context-dev, and build Heddle with -DHEDDLE_BUILD_CPU_PLUGIN=ON. The built-ins need none.",
               file.string());
}

const plugin::Functions& open_plugin() {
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
    return functions;
}

std::atomic<const plugin::Functions*> opened = nullptr;

}  // namespace

std::string plugin_identity() {
    const fs::path file = plugin_file();
    return fmt::format("{} {} {}", fs::canonical(file).string(), fs::file_size(file),
                       fs::last_write_time(file).time_since_epoch().count());
}

const plugin::Functions& plugin_functions() {
    if (opened == nullptr) {
        opened = &open_plugin();
    }
    return *opened;
}

}  // namespace heddle::cpu
