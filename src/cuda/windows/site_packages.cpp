#include "cuda/site_packages.hpp"

#include "core/files.hpp"
#include "core/os/windows/text.hpp"

namespace heddle::cuda {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

}  // namespace

Paths site_packages_of(const fs::path& prefix) {
    // The second is the form of `pip install --user`.
    Paths folders{prefix / "Lib" / "site-packages", prefix / "site-packages"};
    std::erase_if(folders, [](const fs::path& folder) { return !core::is_folder(folder); });
    return folders;
}

Paths site_packages() {
    Paths prefixes{core::environment("VIRTUAL_ENV"), core::environment("CONDA_PREFIX")};
    // This process may be a Python that is on no path.
    prefixes.push_back(fs::path(core::file_of(nullptr)).parent_path());
    for (const fs::path& folder : core::environment_paths("PATH")) {
        if (folder.has_root_directory() && core::is_file(folder / "python.exe")) {
            // A virtual environment keeps it in Scripts.
            core::append(prefixes, {folder, folder / ".."});
        }
    }
    if (const fs::path roaming = core::environment("APPDATA"); !roaming.empty()) {
        core::append(prefixes, core::entries_named(roaming / "Python", "Python3"));
    }

    Paths folders = core::environment_paths("PYTHONPATH");
    for (const fs::path& prefix : prefixes) {
        core::append(folders, prefix.empty() ? Paths() : site_packages_of(core::absolute_path(prefix)));
    }
    return folders;
}

}  // namespace heddle::cuda
