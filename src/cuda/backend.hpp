// What the layers above see of the CUDA back end.
#pragma once

#include <cstdint>

#include "core/device.hpp"

namespace heddle::cuda {

/// Starts the driver. 0 where it is absent or unusable.
std::uint32_t device_count();

/// Starts the driver, but no context until a queue or code needs one. Fails with the cause and the remedy.
core::Device& device(std::uint32_t ordinal);

/// Whether GPU 0 has its context and can take work now: not after a fault or in a forked child. Starts nothing.
bool is_warm();

/// The installed driver's CUDA version as 1000 * major + 10 * minor, or 0 with no driver. Starts no device.
std::uint32_t driver_version();

}  // namespace heddle::cuda
