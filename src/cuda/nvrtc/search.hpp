#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace heddle::cuda {

struct Nvrtc {
    std::filesystem::path file;
    std::uint32_t version = 0;
    std::string identity;  ///< Changes when its files do.
    /// For a GPU that it does not list: the older architecture whose PTX the driver will translate. Otherwise 0.
    int ptx_architecture = 0;
};

struct NvrtcSearch {
    std::optional<Nvrtc> found;
    std::vector<std::string> tried;
    std::string problem;
    std::string remedy;
};

/// 90 for "sm_90" and "sm_90a". Refuses any other form.
int architecture_number(const std::string& architecture);

/// Either may be 0, for any. It loads no NVRTC whose version and architectures are in the disk cache.
NvrtcSearch find_nvrtc(int architecture, std::uint32_t driver_version);

}  // namespace heddle::cuda
