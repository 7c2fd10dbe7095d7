#include "cuda/nvrtc/library.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/os/library.hpp"
#include "cuda/installation.hpp"

namespace heddle::cuda {
namespace {

namespace fs = std::filesystem;

template <class Function>
void bind(void* library, const char* name, Function*& function) {
    function = reinterpret_cast<Function*>(core::symbol_in(library, name));
    if (function == nullptr) {
        core::fail(HEDDLE_ERROR_NO_COMPILER, "lacks {}, so it is not NVRTC 11.2 or later", name);
    }
}

// NVRTC asks the loader for its builtins by bare name, which finds one that is loaded already but not one that merely
// lies beside it.
void open_builtins(const fs::path& file, std::uint32_t version) {
    const std::string name = builtins_name(version);
    const auto opens = [&](const fs::path& sibling) {
        return sibling.filename() == name && core::open_library(sibling).handle != nullptr;
    };
    if (!std::ranges::any_of(builtins_beside(file), opens) && core::open_library(name).handle == nullptr) {
        core::fail(HEDDLE_ERROR_NO_COMPILER, "is NVRTC {} without its builtins: {} must lie beside it",
                   version_text(version), name);
    }
}

}  // namespace

std::string version_text(std::uint32_t version) {
    return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

std::vector<fs::path> builtins_beside(const fs::path& file) {
    std::vector<fs::path> files = core::entries_named(file.parent_path(), installation.builtins_prefix);
    return files.empty() ? core::entries_named(core::resolved(file).parent_path(), installation.builtins_prefix)
                         : files;
}

NvrtcLibrary::NvrtcLibrary(const fs::path& file) {
    const core::OpenedLibrary opened = core::open_library(file);
    void* library = opened.handle;
    if (library == nullptr) {
        core::fail(HEDDLE_ERROR_NO_COMPILER, "cannot be loaded ({})", opened.problem);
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
