#include "cuda/nvrtc/places.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "core/files.hpp"
#include "cuda/installation.hpp"
#include "cuda/site_packages.hpp"

namespace heddle::cuda {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

using core::resolved;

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
    } else if (above.filename() == "lib" || above.filename() == "bin") {
        // A distribution's /usr/lib/x86_64-linux-gnu, or bin\x64 on Windows.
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
    const fs::path folder = core::user_folder(core::UserFolder::data);
    return folder.empty() ? folder : folder / "nvrtc";
}

void visit_nvrtc_places(const std::function<bool(const Place&)>& visit) {
    // Takes the parts, since AddressSanitizer reports a use after scope for a Place that is built in a chain of ||.
    const auto show = [&](std::string description, Paths files) {
        return visit({std::move(description), std::move(files)});
    };
    if (const fs::path chosen = core::environment("HEDDLE_NVRTC"); !chosen.empty()) {
        // Absolute, since the loader would search for a bare name, and the working folder may change.
        const fs::path path = core::absolute_path(chosen);
        show("HEDDLE_NVRTC: " + path.string(), core::is_file(path) ? Paths{path} : nvrtc_under(path));
        return;
    }
    std::set<fs::path> seen;
    const auto visit_all = [&](std::string_view what, const Paths& roots) {
        return std::ranges::any_of(roots, [&](const fs::path& root) {
            return !root.empty() && seen.insert(root).second &&
                   show(fmt::format("{}: {}", what, root.string()), nvrtc_under(core::absolute_path(root)));
        });
    };
    const auto visit_variable = [&](const char* name) { return visit_all(name, core::environment_paths(name)); };
    const fs::path heddle = core::folder_of_heddle();
    if (show("libraries loaded already", nvrtc_loaded_already()) ||
        visit_all(installation.install_place, {install_folder()}) || visit_all("beside Heddle", {heddle}) ||
        visit_all("pip", site_packages_around(heddle)) || visit_all("pip", site_packages()) ||
        std::ranges::any_of(root_variables(), visit_variable) || visit_all("a toolkit", toolkits())) {
        return;
    }
    show("the system's loader", nvrtc_from_loader());
}

Paths header_folders(const fs::path& file, std::uint32_t version) {
    Paths folders = header_folders_near(file.parent_path());
    if (folders.empty()) {
        folders = header_folders_near(resolved(file).parent_path());
    }
    // PyTorch and its like bring an NVRTC but not all the headers. Others of that major version supply the rest.
    if (core::environment("HEDDLE_NVRTC").empty()) {
        for (const fs::path& root : Paths{install_folder(), core::environment("CUDA_HOME"), default_toolkit()}) {
            for (const fs::path& other : root.empty() ? Paths() : nvrtc_under(root)) {
                if (other.filename() == nvrtc_name(version)) {
                    core::append(folders, header_folders_near(other.parent_path()));
                }
            }
        }
    }
    std::set<fs::path> seen;
    std::erase_if(folders, [&](const fs::path& folder) { return !seen.insert(folder).second; });
    return folders;
}

}  // namespace heddle::cuda
