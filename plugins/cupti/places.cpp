#include "places.hpp"

#include <fmt/format.h>
#include <link.h>
#include <sys/auxv.h>

#include <filesystem>

#include "core/files.hpp"
#include "cuda/site_packages.hpp"

namespace heddle::cupti {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr int oldest_major = 12;

Paths loaded_libraries(std::string_view prefix) {
    Paths all;
    dl_iterate_phdr(
        [](dl_phdr_info* library, std::size_t, void* paths) {
            static_cast<Paths*>(paths)->emplace_back(library->dlpi_name);
            return 0;
        },
        &all);
    std::erase_if(all, [&](const fs::path& path) { return !path.filename().string().starts_with(prefix); });
    return all;
}

Paths roots() {
    Paths found;
    const auto add = [&](const Paths& more) { found.insert(found.end(), more.begin(), more.end()); };
    // The toolkit or the wheels that the program runs on have the CUPTI that was tested with it.
    for (const char* prefix : {"libcudart.", "libcublas.", "libnvrtc."}) {
        for (const fs::path& library : loaded_libraries(prefix)) {
            const fs::path above = library.parent_path().parent_path();
            add({library.parent_path(), above, above.parent_path() / "cuda_cupti"});
        }
    }
    // The program may be the Python of a virtual environment that was not activated.
    if (const auto* program = reinterpret_cast<const char*>(getauxval(AT_EXECFN))) {
        add(cuda::site_packages_of(fs::path(program).parent_path() / ".."));
    }
    add(cuda::site_packages());
    for (const char* variable : {"CONDA_PREFIX", "CUDA_HOME", "CUDA_PATH", "LD_LIBRARY_PATH"}) {
        add(core::environment_paths(variable));
    }
    add({"/usr/local/cuda", "/opt/cuda"});
    add(core::entries_named("/usr/local", "cuda-"));
    return found;
}

}  // namespace

std::string loaded_cupti() {
    // Some wheels rename their copy, as in libcupti-1a2b3c4d.so.12.
    for (const char* prefix : {"libcupti.so", "libcupti-"}) {
        if (const Paths loaded = loaded_libraries(prefix); !loaded.empty()) {
            return loaded.front();
        }
    }
    return {};
}

std::vector<std::string> cupti_candidates(int driver_major) {
    const fs::path chosen = core::environment(chosen_variable);
    if (core::is_file(chosen)) {
        return {fs::absolute(chosen)};
    }
    // A driver runs the CUPTI of an older major version, but not of a newer one.
    std::vector<std::string> names;
    for (int major = driver_major; major >= oldest_major; --major) {
        names.push_back(fmt::format("libcupti.so.{}", major));
    }
    std::vector<std::string> files;
    for (const fs::path& root : chosen.empty() ? roots() : Paths{chosen}) {
        for (const std::string& name : names) {
            for (const char* folder :
                 {"", "lib64", "lib", "extras/CUPTI/lib64", "nvidia/cu13/lib", "nvidia/cuda_cupti/lib"}) {
                if (!root.empty() && core::is_file(root / folder / name)) {
                    files.push_back(fs::absolute(root / folder / name));
                }
            }
        }
    }
    if (chosen.empty()) {
        files.insert(files.end(), names.begin(), names.end());
    }
    return files;
}

}  // namespace heddle::cupti
