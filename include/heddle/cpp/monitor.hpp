#pragma once

#include <heddle/heddle.h>

#include <heddle/cpp/device.hpp>
#include <heddle/cpp/error.hpp>

namespace heddle {

/// Reads a device's load, whoever causes it.
class Monitor : public detail::Handle<heddle_monitor, heddle_monitor_release> {
public:
    Monitor() = default;
    explicit Monitor(const Device& device)
        : Handle(detail::result_of<heddle_monitor*>(heddle_monitor_create, device.handle())) {}

    /// A figure that the device does not report is NaN. The strings live as long as the monitor.
    heddle_load sample() const { return detail::result_of<heddle_load>(heddle_monitor_sample, handle()); }
};

}  // namespace heddle
