// How NVIDIA's software is installed on this system, and what a message tells the user to do about it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace heddle::cuda {

struct Installation {
    const char* driver;
    const char* nvml;
    const char* nvrtc;            ///< With no version, for a message.
    const char* builtins_prefix;  ///< Of the file of NVRTC's builtins.

    const char* nvrtc_installer;  ///< The subject of a sentence.
    const char* install_nvrtc;    ///< A sentence with no full stop.
    const char* nvrtc_remedy;     ///< Likewise.
    const char* install_place;    ///< What install_folder() is called.
    const char* newer_nvrtc_remedy;
    const char* checker;  ///< What diagnoses the setup, as the subject of a sentence.
    const char* stub_remedy;
    const char* no_gpu_remedy;
    const char* nvml_remedy;
    const char* data_variables;
};

extern const Installation installation;

/// Where the driver is sought, in words.
std::vector<std::string> driver_places();

/// `version` is 1000 * major + 10 * minor.
std::string nvrtc_name(std::uint32_t version);
std::string builtins_name(std::uint32_t version);

/// The newest first. `root` may be their own folder, a toolkit, a conda prefix, or a folder that pip installs into.
std::vector<std::filesystem::path> nvrtc_under(const std::filesystem::path& root);
std::vector<std::filesystem::path> nvrtc_loaded_already();
/// It may load them.
std::vector<std::filesystem::path> nvrtc_from_loader();

/// A folder and a source's name, spelt as NVRTC can take them. Its messages have the real name from a #line.
std::string folder_for_nvrtc(const std::string& folder);
std::string name_for_nvrtc(const std::string& name);

/// The environment's variables that may name such roots.
std::vector<const char*> root_variables();
/// The one that the system takes by default, or an empty path.
std::filesystem::path default_toolkit();
/// Where toolkits are usually installed, in order of preference.
std::vector<std::filesystem::path> toolkits();

}  // namespace heddle::cuda
