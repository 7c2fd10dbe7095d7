#include "cuda/nvrtc/library.hpp"

#include <dlfcn.h>

#include <algorithm>
#include <system_error>

#include "core/error.hpp"
#include "core/files.hpp"

namespace heddle::cuda {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view builtins_stem = "libnvrtc-builtins.so.";

void* open_library(const fs::path& file) {
    return dlopen(file.c_str(), RTLD_LAZY | RTLD_LOCAL);
}

template <class Function>
void bind(void* library, const char* name, Function*& function) {
    function = reinterpret_cast<Function*>(dlsym(library, name));
    if (function == nullptr) {
        core::fail(HEDDLE_ERROR_NO_COMPILER, "lacks {}, so it is not NVRTC 11.2 or later", name);
    }
}

// NVRTC asks the loader for its builtins by bare name, which finds one that is loaded already but not one that merely
// lies beside it.
void open_builtins(const fs::path& file, std::uint32_t version) {
    const std::string name = std::string(builtins_stem) + version_text(version);
    const auto opens = [&](const fs::path& sibling) {
        return sibling.filename() == name && open_library(sibling) != nullptr;
    };
    if (!std::ranges::any_of(builtins_beside(file), opens) && open_library(name) == nullptr) {
        core::fail(HEDDLE_ERROR_NO_COMPILER, "is NVRTC {} without its builtins: {} must lie beside it",
                   version_text(version), name);
    }
}

}  // namespace

std::string version_text(std::uint32_t version) {
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::vector<fs::path> builtins_beside(const fs::path& file) {
    std::vector<fs::path> files = core::entries_named(file.parent_path(), builtins_stem);
    std::error_code ignored;
    return files.empty() ? core::entries_named(fs::canonical(file, ignored).parent_path(), builtins_stem) : files;
}

NvrtcLibrary::NvrtcLibrary(const fs::path& file) {
    void* library = open_library(file);
    if (library == nullptr) {
        // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps the message for each thread.
        core::fail(HEDDLE_ERROR_NO_COMPILER, "cannot be loaded ({})", dlerror());
    }
    Result (*get_version)(int*, int*) = nullptr;
    Result (*count_architectures)(int*) = nullptr;
    Result (*list_architectures)(int*) = nullptr;
    bind(library, "nvrtcVersion", get_version);
    bind(library, "nvrtcGetNumSupportedArchs", count_architectures);
    bind(library, "nvrtcGetSupportedArchs", list_architectures);
    bind(library, "nvrtcGetErrorString", error_string);
    bind(library, "nvrtcCreateProgram", create_program);
    bind(library, "nvrtcDestroyProgram", destroy_program);
    bind(library, "nvrtcAddNameExpression", add_name_expression);
    bind(library, "nvrtcCompileProgram", compile_program);
    bind(library, "nvrtcGetLoweredName", lowered_name);
    bind(library, "nvrtcGetProgramLogSize", log.size);
    bind(library, "nvrtcGetProgramLog", log.bytes);
    bind(library, "nvrtcGetPTXSize", ptx.size);
    bind(library, "nvrtcGetPTX", ptx.bytes);
    bind(library, "nvrtcGetCUBINSize", cubin.size);
    bind(library, "nvrtcGetCUBIN", cubin.bytes);

    int major = 0;
    int minor = 0;
    int count = 0;
    if (get_version(&major, &minor) == 0 && count_architectures(&count) == 0) {
        architectures.resize(std::max(count, 0));
    }
    if (architectures.empty() || list_architectures(architectures.data()) != 0) {
        core::fail(HEDDLE_ERROR_NO_COMPILER, "does not tell its version and architectures, so it may be a stub");
    }
    std::ranges::sort(architectures);
    version = 1000 * major + 10 * minor;
    open_builtins(file, version);
}

}  // namespace heddle::cuda
