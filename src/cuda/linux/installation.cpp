#include "cuda/installation.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include "core/files.hpp"
#include "cuda/nvrtc/library.hpp"

namespace heddle::cuda {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

Paths from_loader(int mode) {
    Paths files;
    for (const char* soname : {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"}) {
        const link_map* map = nullptr;
        void* library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL | mode);
        if (library != nullptr && dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0) {
            files.emplace_back(map->l_name);
        }
    }
    return files;
}

}  // namespace

const Installation installation{
    .driver = "libcuda.so.1",
    .nvml = "libnvidia-ml.so.1",
    .nvrtc = "libnvrtc.so",
    .builtins_prefix = "libnvrtc-builtins.so.",
    .nvrtc_installer = "`heddle install-nvrtc`",
    .install_nvrtc = "Run `heddle install-nvrtc`",
    .nvrtc_remedy = "Run `heddle install-nvrtc`, which has pip fetch one that suits the driver",
    .install_place = "the folder of `heddle install-nvrtc`",
    .newer_nvrtc_remedy = "run `heddle install-nvrtc`",
    .checker = "`heddle doctor`",
    .stub_remedy = "Take its folder off LD_LIBRARY_PATH.",
    .no_gpu_remedy = "A container needs it passed in, as by `docker run --gpus all`.",
    .nvml_remedy =
        "It comes with NVIDIA's driver; a container gets it with NVIDIA_DRIVER_CAPABILITIES=compute,utility.",
    .data_variables = "HOME or XDG_DATA_HOME",
};

std::vector<std::string> driver_places() {
    std::vector<std::string> places;
    if (const std::string folders = core::environment("LD_LIBRARY_PATH"); !folders.empty()) {
        places.push_back(fmt::format("{} in LD_LIBRARY_PATH ({})", installation.driver, folders));
    }
    places.push_back(fmt::format("{} in the system's library folders", installation.driver));
    return places;
}

std::string nvrtc_name(std::uint32_t version) {
    return fmt::format("libnvrtc.so.{}", version / 1000);
}

std::string builtins_name(std::uint32_t version) {
    return installation.builtins_prefix + version_text(version);
}

Paths nvrtc_under(const fs::path& root) {
    Paths files;
    for (const char* folder : {"", "lib64", "lib", "nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib"}) {
        core::append(files, core::entries_named(root / folder, "libnvrtc.so."));
    }
    return files;
}

Paths nvrtc_loaded_already() {
    return from_loader(RTLD_NOLOAD);
}

Paths nvrtc_from_loader() {
    return from_loader(0);
}

std::string folder_for_nvrtc(const std::string& folder) {
    return folder;
}

std::string name_for_nvrtc(const std::string& name) {
    return name;
}

std::vector<const char*> root_variables() {
    return {"CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH", "LD_LIBRARY_PATH"};
}

fs::path default_toolkit() {
    return "/usr/local/cuda";
}

Paths toolkits() {
    Paths roots{default_toolkit(), "/opt/cuda"};
    core::append(roots, core::entries_named("/usr/local", "cuda-"));
    return roots;
}

}  // namespace heddle::cuda
