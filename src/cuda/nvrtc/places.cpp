#include "cuda/nvrtc/places.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <set>
#include <system_error>

#include "core/files.hpp"
#include "cuda/site_packages.hpp"

namespace heddle::cuda {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr auto sonames = std::to_array({"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"});

void append(Paths& paths, const Paths& more) {
    paths.insert(paths.end(), more.begin(), more.end());
}

fs::path resolved(const fs::path& path) {
    std::error_code ignored;
    return fs::canonical(path, ignored);
}

Paths from_loader(int mode) {
    Paths files;
    for (const char* soname : sonames) {
        const link_map* map = nullptr;
        void* library = dlopen(soname, RTLD_LAZY | RTLD_LOCAL | mode);
        if (library != nullptr && dlinfo(library, RTLD_DI_LINKMAP, static_cast<void*>(&map)) == 0) {
            files.emplace_back(map->l_name);
        }
    }
    return files;
}

// `root` may be the library's own folder, a toolkit, a conda prefix, or a folder that pip installs into.
Paths libraries_under(const fs::path& root) {
    Paths files;
    for (const char* folder : {"", "lib64", "lib", "nvidia/cu13/lib", "nvidia/cuda_nvrtc/lib"}) {
        append(files, core::entries_named(root / folder, "libnvrtc.so."));
    }
    return files;
}

// A Python package of Heddle keeps the library in a folder of site-packages, where NVIDIA's wheels are too.
Paths site_packages_around(const fs::path& folder) {
    for (fs::path above = folder; above.has_relative_path(); above = above.parent_path()) {
        if (above.filename() == "site-packages" || above.filename() == "dist-packages") {
            return {above};
        }
    }
    return {};
}

Paths header_folders_near(const fs::path& folder) {
    const fs::path above = resolved(folder / "..");
    Paths folders{folder / "include", above / "include"};
    for (const fs::path& target : core::entries_named(above / "targets", "")) {
        folders.push_back(target / "include");
    }
    if (above.filename() == "cuda_nvrtc") {
        for (const char* package : {"cuda_runtime", "cuda_cccl", "cuda_nvcc", "curand"}) {
            folders.push_back(above.parent_path() / package / "include");
        }
    } else if (above.filename() == "lib") {
        // A distribution's /usr/lib/x86_64-linux-gnu.
        folders.push_back(above.parent_path() / "include");
    }
    Paths found;
    for (const fs::path& include : folders) {
        for (const fs::path& candidate : {include, include / "cccl"}) {
            const auto holds = [&](const char* header) { return core::is_file(candidate / header); };
            if (std::ranges::any_of(std::array{"cuda_fp16.h", "cub/cub.cuh", "crt/host_defines.h", "curand_kernel.h"},
                                    holds)) {
                found.push_back(resolved(candidate));
            }
        }
    }
    return found;
}

}  // namespace

fs::path install_folder() {
    const fs::path folder = core::user_folder("XDG_DATA_HOME", ".local/share");
    return folder.empty() ? folder : folder / "nvrtc";
}

void visit_nvrtc_places(const std::function<bool(const Place&)>& visit) {
    if (const fs::path chosen = core::environment("HEDDLE_NVRTC"); !chosen.empty()) {
        // Absolute, since the loader would search for a bare name, and the working folder may change.
        const fs::path path = fs::absolute(chosen);
        visit({"HEDDLE_NVRTC: " + path.string(), core::is_file(path) ? Paths{path} : libraries_under(path)});
        return;
    }
    std::set<fs::path> seen;
    const auto visit_all = [&](std::string_view what, const Paths& roots) {
        return std::ranges::any_of(roots, [&](const fs::path& root) {
            return !root.empty() && seen.insert(root).second &&
                   visit({fmt::format("{}: {}", what, root.string()), libraries_under(fs::absolute(root))});
        });
    };
    const auto visit_variable = [&](const char* name) { return visit_all(name, core::environment_paths(name)); };
    const fs::path heddle = core::folder_of_heddle();
    if (visit({"libraries loaded already", from_loader(RTLD_NOLOAD)}) ||
        visit_all("the folder of `heddle install-nvrtc`", {install_folder()}) || visit_all("beside Heddle", {heddle}) ||
        visit_all("pip", site_packages_around(heddle)) || visit_all("pip", site_packages()) ||
        std::ranges::any_of(std::array{"CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH", "LD_LIBRARY_PATH"}, visit_variable) ||
        visit_all("a toolkit", {"/usr/local/cuda", "/opt/cuda"}) ||
        visit_all("a toolkit", core::entries_named("/usr/local", "cuda-"))) {
        return;
    }
    visit({"the system's loader", from_loader(0)});
}

Paths header_folders(const fs::path& file, std::uint32_t version) {
    Paths folders = header_folders_near(file.parent_path());
    if (folders.empty()) {
        folders = header_folders_near(resolved(file).parent_path());
    }
    // PyTorch and its like bring an NVRTC but not all the headers. Others of that major version supply the rest.
    if (core::environment("HEDDLE_NVRTC").empty()) {
        for (const fs::path& root : Paths{install_folder(), core::environment("CUDA_HOME"), "/usr/local/cuda"}) {
            for (const fs::path& other : root.empty() ? Paths() : libraries_under(root)) {
                if (other.filename() == fmt::format("libnvrtc.so.{}", version / 1000)) {
                    append(folders, header_folders_near(other.parent_path()));
                }
            }
        }
    }
    std::set<fs::path> seen;
    std::erase_if(folders, [&](const fs::path& folder) { return !seen.insert(folder).second; });
    return folders;
}

}  // namespace heddle::cuda
