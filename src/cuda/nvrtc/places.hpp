// Where NVRTC and NVIDIA's headers may lie.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace heddle::cuda {

struct Place {
    std::string description;
    std::vector<std::filesystem::path> files;  ///< The NVRTC libraries there, the newest first.
};

/// Shows `visit` each place in order of preference, until it returns true. Only the last place loads a library.
void visit_nvrtc_places(const std::function<bool(const Place&)>& visit);

/// Where `heddle install-nvrtc` has pip put the wheels. Empty for a user with no home.
std::filesystem::path install_folder();

/// The folders of NVIDIA's headers that belong to the NVRTC in `file`.
std::vector<std::filesystem::path> header_folders(const std::filesystem::path& file, std::uint32_t version);

}  // namespace heddle::cuda
