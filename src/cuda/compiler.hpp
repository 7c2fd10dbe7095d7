#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "core/compiler.hpp"

namespace heddle::cuda {

/// Finds an NVRTC that suits `architecture` ("sm_90") and the driver (1000 * major + 10 * minor, or 0 for any driver).
/// Its images are CUBIN, or PTX that ends in a NUL for a GPU that is newer than every NVRTC found.
/// Fails with the cause, the places tried and the remedy. Each call searches anew, so keep the result.
std::shared_ptr<const core::Compiler> compiler_for(const std::string& architecture, std::uint32_t driver_version);

}  // namespace heddle::cuda
