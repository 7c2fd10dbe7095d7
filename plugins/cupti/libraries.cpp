#include "libraries.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <memory>
#include <set>
#include <stdexcept>

#include "core/files.hpp"
#include "places.hpp"

namespace heddle::cupti {
namespace {

using Handle = std::unique_ptr<void, int (*)(void*)>;

Handle open(const std::string& path, int flags = 0) {
    Handle handle(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL | flags), dlclose);
    if (!handle) {
        const char* why = dlerror();
        throw std::runtime_error(why != nullptr ? why : path + " is not loaded");
    }
    return handle;
}

template <class Function>
void find(const Handle& library, const std::string& path, const char* name, Function& function) {
    function = reinterpret_cast<Function>(dlsym(library.get(), name));
    if (function == nullptr) {
        throw std::runtime_error(fmt::format("{} has no {}", path, name));
    }
}

#define HEDDLE_FIND(name, parameters) find(handle, path, #name, functions.name);

/// One that is refused is closed again, so that the next can be tried.
Library open_known(const std::string& path) {
    Handle handle = open(path);
    Library functions{.path = path};
    HEDDLE_CUPTI_FUNCTIONS(HEDDLE_FIND)
    if (functions.cuptiGetVersion(&functions.version) != success || !is_known_version(functions.version)) {
        throw std::runtime_error(fmt::format("{} has API version {}, and this Heddle can read the records of {} only",
                                             path, functions.version, known_releases));
    }
    std::ignore = handle.release();
    return functions;
}

}  // namespace

DriverFunctions loaded_driver() {
    const std::string path = "libcuda.so.1";
    const Handle handle = open(path, RTLD_NOLOAD);
    DriverFunctions functions;
    HEDDLE_CUPTI_DRIVER_FUNCTIONS(HEDDLE_FIND)
    return functions;
}

Library open_cupti(const DriverFunctions& driver) {
    // Two copies in a process would fight over the driver's hooks, so the program's own comes before even HEDDLE_CUPTI.
    if (const std::string loaded = loaded_cupti(); !loaded.empty()) {
        try {
            return open_known(loaded);
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(
                fmt::format("The program has loaded a CUPTI that cannot be used, and a process can have only one: {}.",
                            error.what()));
        }
    }
    int driver_version = 0;
    driver.cuDriverGetVersion(&driver_version);
    const int major = driver_version / 1000;
    std::set<std::string> tried;
    std::string refusals;
    for (const std::string& path : cupti_candidates(major)) {
        try {
            if (tried.insert(path).second) {
                return open_known(path);
            }
        } catch (const std::runtime_error& error) {
            // A bare name that the loader does not find is no news.
            if (path.starts_with('/') || !std::string_view(error.what()).ends_with("No such file or directory")) {
                refusals += fmt::format(" {}.", error.what());
            }
        }
    }
    const std::string chosen = core::environment(chosen_variable);
    throw std::runtime_error(fmt::format(
        "Found no usable CUPTI, NVIDIA's tracing library, {}.{} Install it with `pip install {}` or with the CUDA {} "
        "toolkit, or set {} to its file or folder.",
        chosen.empty() ? "in the program, Python's packages, a toolkit or the loader's path"
                       : fmt::format("in {}={}", chosen_variable, chosen),
        refusals,
        major >= 13 ? fmt::format("'nvidia-cuda-cupti=={}.{}.*'", major, driver_version % 1000 / 10)
                    : "nvidia-cuda-cupti-cu12",
        major, chosen_variable));
}

}  // namespace heddle::cupti
