#include "cuda/site_packages.hpp"

#include "core/files.hpp"

namespace heddle::cuda {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

using core::append;
using core::resolved;

}  // namespace

Paths site_packages_of(const fs::path& prefix) {
    Paths folders;
    for (const char* lib : {"lib", "lib64"}) {
        for (const fs::path& python : core::entries_named(prefix / lib, "python3")) {
            append(folders, {python / "site-packages", python / "dist-packages"});
        }
    }
    std::erase_if(folders, [](const fs::path& folder) { return !core::is_folder(folder); });
    return folders;
}

Paths site_packages() {
    const fs::path home = core::environment("HOME");
    const auto variable_or_home = [&](const char* variable, const char* under_home) {
        const fs::path chosen = core::environment(variable);
        return chosen.empty() && !home.empty() ? home / under_home : chosen;
    };
    Paths prefixes{core::environment("VIRTUAL_ENV"), core::environment("CONDA_PREFIX")};
    // This process may be a Python that is on no path.
    prefixes.push_back(resolved("/proc/self/exe").parent_path().parent_path());
    for (const fs::path& folder : core::environment_paths("PATH")) {
        if (core::is_file(folder / "python3")) {
            append(prefixes, {folder / "..", resolved(folder / "python3").parent_path().parent_path()});
        }
    }
    prefixes.push_back(variable_or_home("PYTHONUSERBASE", ".local"));
    if (const fs::path pyenv = variable_or_home("PYENV_ROOT", ".pyenv"); !pyenv.empty()) {
        append(prefixes, core::entries_named(pyenv / "versions", ""));
    }
    append(prefixes, {"/usr/local", "/usr"});

    Paths folders = core::environment_paths("PYTHONPATH");
    for (const fs::path& prefix : prefixes) {
        append(folders, prefix.empty() ? Paths() : site_packages_of(resolved(prefix)));
    }
    return folders;
}

}  // namespace heddle::cuda
