// What `heddle doctor` and `heddle install-nvrtc` need to know.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace heddle::cuda {

struct Check {
    std::string name;
    bool ok = false;
    std::string found;
    std::vector<std::string> tried;
    std::string problem;
    std::string remedy;
};

/// Of the driver, NVRTC, NVIDIA's headers and the cache.
std::vector<Check> check_setup();

struct Wheels {
    std::filesystem::path folder;
    std::vector<std::string> packages;
    std::uint32_t cuda_version = 0;
};

/// `cuda_version` is 0 for the newest that suits the installed driver and GPUs.
Wheels nvrtc_wheels(std::uint32_t cuda_version);

}  // namespace heddle::cuda
