#include <fmt/format.h>

#include <heddle/cpp/library.hpp>
#include <system_error>

#include "commands/commands.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"
#include "support/outputs.hpp"
#include "tuning/selection.hpp"

namespace heddle::cli {
namespace {

namespace fs = std::filesystem;

using Words = std::vector<std::string>;

/// A folder that is deleted unless it has been renamed.
struct Scratch {
    explicit Scratch(const Path& beside) : path(temporary_sibling(beside)) {}
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }

    Path path;
};

int run_pip(const Words& arguments) {
    for (Words command : {Words{"pip"}, Words{"pip3"}, Words{"python3", "-m", "pip"}}) {
        command.insert(command.end(), arguments.begin(), arguments.end());
        try {
            return os::run_program(command);
        } catch (const std::system_error& error) {
            if (error.code() != std::errc::no_such_file_or_directory) {
                fail("Cannot run {}: {}.", command.front(), error.code().message());
            }
        }
    }
    fail(
        "Installing NVRTC needs pip, but pip, pip3 and python3 are not on the path. Install pip (python3-pip on "
        "Debian).");
}

void install(const Path& folder, const Words& packages) {
    std::error_code error;
    fs::create_directories(folder.parent_path(), error);
    if (error) {
        fail("Cannot create \"{}\": {}.", folder.parent_path().string(), error.message());
    }
    os::catch_interrupts();
    const Scratch fresh(folder);
    Words arguments{"install",  "--no-user",        "--only-binary", ":all:", "--disable-pip-version-check",
                    "--target", fresh.path.string()};
    arguments.insert(arguments.end(), packages.begin(), packages.end());
    const int status = run_pip(arguments);
    stop_if_interrupted();
    if (status != 0 || fs::is_empty(fresh.path, error) || error) {
        fail("pip {}, so \"{}\" is unchanged. Its own messages are above.",
             status != 0 ? fmt::format("failed with status {}", status) : "installed nothing", folder.string());
    }
    const Scratch old(folder);
    if (fs::exists(folder)) {
        fs::rename(folder, old.path);
    }
    fs::rename(fresh.path, folder);
}

Json wheels_for(std::uint32_t cuda_version) {
    try {
        return Json::parse(nvrtc_wheels(cuda_version));
    } catch (const Error& error) {
        if (error.status() != HEDDLE_ERROR_NO_DEVICE) {
            throw;
        }
        fail("{}\nTo install with no driver, name the CUDA version: heddle install-nvrtc --cuda 12.4", error.what());
    }
}

}  // namespace

void install_nvrtc_command(const CommonArguments& common, const InstallArguments& arguments) {
    use_plan(common);
    Json wheels = wheels_for(arguments.cuda_version);
    const auto folder = wheels.at("folder").get<std::string>();
    const auto packages = wheels.at("packages").get<Words>();
    if (!arguments.dry_run) {
        install(folder, packages);
    }
    if (common.json) {
        wheels["installed"] = !arguments.dry_run;
        print_json(wheels);
    } else {
        print(fmt::format("{} in {}:\n  {}\n{}", arguments.dry_run ? "Would install" : "Installed", folder,
                          fmt::join(packages, "\n  "), arguments.dry_run ? "" : "To check it, run: heddle doctor\n"));
    }
}

}  // namespace heddle::cli
