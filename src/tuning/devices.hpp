#pragma once

#include <string>
#include <string_view>

#include "core/device.hpp"

namespace heddle::tuning {

/// The device that HEDDLE_DEVICE names; null if it is unset or "auto".
core::Device* device_from_environment();

/// Whether HEDDLE_CHECK asks for checked mode.
bool checking_from_environment();

struct OpenedDevice {
    core::Device* device = nullptr;
    std::string reason;
};

/// `name` is "cpu", "gpu", "gpu:N" or "auto".
OpenedDevice open_device(std::string_view name, bool for_checking = false);

}  // namespace heddle::tuning
