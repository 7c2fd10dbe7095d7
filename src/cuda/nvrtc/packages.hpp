// NVIDIA's packages on PyPI.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::cuda {

/// Requirements for pip: NVRTC, no newer than `cuda_version`, and its headers. It is 12.0 or later.
std::vector<std::string> wheels_for(std::uint32_t cuda_version);

/// The package that has `header` for that NVRTC; empty if the header is not NVIDIA's.
std::string package_with(std::string_view header, std::uint32_t nvrtc_version);

/// What to do about a header that the compiler cannot open.
std::string remedy_for_header(std::string_view header, std::uint32_t nvrtc_version);

}  // namespace heddle::cuda
