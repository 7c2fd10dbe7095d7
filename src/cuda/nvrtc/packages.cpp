#include "cuda/nvrtc/packages.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "cuda/installation.hpp"
#include "cuda/nvrtc/library.hpp"

namespace heddle::cuda {
namespace {

constexpr std::uint32_t newest_major = 13;

// From CUDA 13 the names have no suffix, and the crt headers have a package of their own.
std::string package_name(std::string_view part, std::uint32_t major) {
    if (major >= 13) {
        return fmt::format("nvidia-{}", part);
    }
    return fmt::format("nvidia-{}-cu{}", part == "cuda-crt" ? "cuda-nvcc" : part, major);
}

struct HeaderFamily {
    std::string_view prefix;
    std::string_view part;
};

constexpr auto header_families = std::to_array<HeaderFamily>({
    {"cuda/", "cuda-cccl"},
    {"cub/", "cuda-cccl"},
    {"thrust/", "cuda-cccl"},
    {"nv/", "cuda-cccl"},
    {"crt/", "cuda-crt"},
    {"curand", "curand"},
    {"cooperative_groups", "cuda-runtime"},
    {"cuda_fp", "cuda-runtime"},
    {"cuda_bf16", "cuda-runtime"},
    {"cuda_pipeline", "cuda-runtime"},
    {"cuda_awbarrier", "cuda-runtime"},
    {"cuComplex.h", "cuda-runtime"},
    {"mma.h", "cuda-runtime"},
    {"math_constants.h", "cuda-runtime"},
    {"builtin_types.h", "cuda-runtime"},
    {"driver_types.h", "cuda-runtime"},
    {"device_types.h", "cuda-runtime"},
    {"vector_types.h", "cuda-runtime"},
    {"vector_functions.h", "cuda-runtime"},
});

constexpr auto in_libcudacxx = std::to_array<std::string_view>(
    {"array", "atomic", "barrier", "bit", "chrono", "complex", "concepts", "functional", "initializer_list", "iterator",
     "limits", "optional", "ratio", "span", "tuple", "type_traits", "utility", "variant"});

}  // namespace

std::vector<std::string> wheels_for(std::uint32_t cuda_version) {
    const std::uint32_t major = std::min(cuda_version / 1000, newest_major);
    std::vector<std::string> wheels;
    for (const std::string_view part : {"cuda-nvrtc", "cuda-runtime", "cuda-cccl", "cuda-crt"}) {
        // The early wheels of CCCL lack headers, or have a CUB that needs the host's. The last suits every NVRTC 12.
        const std::uint32_t newest = part == "cuda-cccl" ? std::max(cuda_version, 12090U) : cuda_version;
        // A range, since some versions of the driver, such as 12.7, have no release of the compiler.
        const std::string bound = newest / 1000 > major ? std::to_string(major + 1) : version_text(newest + 10);
        wheels.push_back(fmt::format("{}>={},<{}", package_name(part, major), major, bound));
    }
    return wheels;
}

std::string package_with(std::string_view header, std::uint32_t nvrtc_version) {
    const auto* family = std::ranges::find_if(
        header_families, [&](const HeaderFamily& candidate) { return header.starts_with(candidate.prefix); });
    return family == header_families.end() ? "" : package_name(family->part, nvrtc_version / 1000);
}

std::string remedy_for_header(std::string_view header, std::uint32_t nvrtc_version) {
    const std::string package = package_with(header, nvrtc_version);
    if (header.starts_with("curand")) {
        return fmt::format("{} is in the pip package {}. Install it beside NVRTC, or give its include folder.", header,
                           package);
    }
    if (!package.empty()) {
        return fmt::format("{} is in the pip package {}, which is not beside this NVRTC. {} installs both.", header,
                           package, installation.nvrtc_installer);
    }
    if (header.find_first_of("./") == std::string_view::npos) {
        constexpr std::string_view cause = "Kernels cannot use the host's C++ library.";
        return std::ranges::count(in_libcudacxx, header) != 0
                   ? fmt::format("{} Include <cuda/std/{}>, whose names are in cuda::std.", cause, header)
                   : fmt::format("{} Put host code and its includes under #ifndef __CUDACC_RTC__.", cause);
    }
    return fmt::format("Add the folder that holds {} to the include folders.", header);
}

}  // namespace heddle::cuda
