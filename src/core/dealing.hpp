// Which of a device's groups of units each partition gets.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/device.hpp"

namespace heddle::core {

/// `units` and `shares` are as in heddle_split_options. Refuses what does not fit, with the numbers.
std::vector<Range> deal(const DeviceInfo& device, const Groups& groups, std::span<const std::uint32_t> units);
std::vector<std::uint32_t> units_for_shares(const Groups& groups, std::span<const double> shares);

}  // namespace heddle::core
