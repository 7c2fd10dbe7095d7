#pragma once

#include <optional>

namespace heddle::core {

/// The figures of heddle_load. Shares are 0 to 1.
struct Load {
    std::optional<double> busy;
    std::optional<double> sm_activity;
    std::optional<double> memory_used_bytes;
    std::optional<double> memory_bytes;
    std::optional<double> clock_mhz;
    std::optional<double> memory_clock_mhz;
    std::optional<double> watts;
};

}  // namespace heddle::core
