#include "core/os/library.hpp"

#include <dlfcn.h>

namespace heddle::core {
namespace {

OpenedLibrary open_with(const char* name, int binding) {
    if (void* handle = dlopen(name, binding | RTLD_LOCAL)) {
        return {handle};
    }
    const std::string problem = dlerror();
    // The loader names a file that it found by its path.
    return {nullptr, problem, problem.starts_with(name)};
}

}  // namespace

OpenedLibrary open_system_library(const char* name) {
    return open_with(name, RTLD_NOW);
}

OpenedLibrary open_library(const std::filesystem::path& file) {
    return open_with(file.c_str(), RTLD_LAZY);
}

void* symbol_in(void* library, const char* name) {
    return dlsym(library, name);
}

std::filesystem::path library_holding(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) != 0 ? info.dli_fname : "";
}

}  // namespace heddle::core
