#include "compiler/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace heddle::cpu::plugin {
namespace {

struct Library {
    std::string_view header_prefix;
    std::string_view name;
};

constexpr auto gpu_libraries = std::to_array<Library>({
    {"cub/", "CUB"},
    {"thrust/", "Thrust"},
    {"cuda/", "libcu++"},
    {"mma.h", "WMMA for tensor cores"},
    {"curand", "cuRAND"},
    {"cuda_fp8.h", "8-bit floating point"},
    {"cuda_fp6.h", "6-bit floating point"},
    {"cuda_fp4.h", "4-bit floating point"},
    {"cuda_awbarrier", "an asynchronous barrier"},
    {"texture_", "a texture"},
    {"surface_", "a surface"},
});

/// False if no header is missing.
bool name_missing_library(std::string& log) {
    constexpr std::string_view ending = "' file not found";
    const std::size_t end = log.find(ending);
    if (end == std::string::npos) {
        return false;
    }
    const std::size_t start = log.rfind('\'', end - 1);
    const std::string header = log.substr(start + 1, end - start - 1);
    for (const auto& [prefix, name] : gpu_libraries) {
        if (header.starts_with(prefix)) {
            log.replace(start, end + ending.size() - start, fmt::format("{} <{}> cannot run on the CPU", name, header));
        }
    }
    return true;
}

/// Declaring `texture` and `surface` as refused would take two ordinary names from every source. False if none is used.
bool name_references(std::string& log) {
    constexpr auto symptoms = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"no template named 'texture'", "a texture cannot run on the CPU"},
        {"use of undeclared identifier 'cudaTextureType", "a texture cannot run on the CPU"},
        {"no template named 'surface'", "a surface cannot run on the CPU"},
        {"use of undeclared identifier 'cudaSurfaceType", "a surface cannot run on the CPU"},
    });
    bool is_used = false;
    for (const auto& [symptom, cause] : symptoms) {
        for (std::size_t start = log.find(symptom); start != std::string::npos; start = log.find(symptom, start)) {
            log.replace(start, log.find('\n', start) - start, cause);
            is_used = true;
        }
    }
    return is_used;
}

}  // namespace

void advise(core::Translation& translation, HostCode host_code) {
    const bool lacks_header = name_missing_library(translation.log);
    const auto mentions = [&](std::string_view text) { return translation.log.find(text) != std::string::npos; };
    if (name_references(translation.log)) {
        translation.remedy = "CUDA 12 removed texture and surface references. Pass the array as a pointer.";
    } else if (mentions("cannot run on the CPU")) {
        translation.remedy = "Run this source on a GPU, or give the CPU another way under #ifdef __HEDDLE_CPU__.";
    } else if (host_code == HostCode::allowed) {
        if (mentions("undeclared identifier 'cu") || mentions("unknown type name 'cu")) {
            translation.remedy = "The CPU has only the common calls of the CUDA runtime. The rest need a GPU and nvcc.";
        }
    } else if (mentions("'type_traits' file not found") || mentions("'limits' file not found")) {
        translation.remedy =
            "Kernels cannot use the host's C++ library. Include <cuda/std/type_traits> or <cuda/std/limits>, whose "
            "names are in cuda::std.";
    } else if (lacks_header) {
        translation.remedy =
            "Add its folder to the include folders. Kernels cannot use the host's headers: put those under "
            "#ifndef __CUDACC_RTC__.";
    } else if (mentions("__host__ function")) {
        translation.remedy =
            "Mark a function that kernels call __device__. Put host code, such as main(), under "
            "#ifndef __CUDACC_RTC__.";
    }
}

}  // namespace heddle::cpu::plugin
