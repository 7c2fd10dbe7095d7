#pragma once

#include <array>
#include <cstdint>

#include "core/device.hpp"
#include "core/kernel.hpp"

namespace heddle::core {

/// A launch's shape as the caller gave it.
struct ShapeRequest {
    std::array<std::uint64_t, 3> grid{};
    std::array<std::uint64_t, 3> block{};
    std::uint64_t shared_bytes = 0;
    bool cover = false;  ///< See HEDDLE_LAUNCH_COVER.
};

/// Refuses a shape that is empty, or past the limits of the device or the kernel.
LaunchShape check_shape(const Kernel& kernel, const ShapeRequest& request);

}  // namespace heddle::core
