#pragma once

#include <cstdint>

#include "algorithms/zones/runs.hpp"

namespace heddle::algorithms::zones {

/// Gives each cell the commonest zone in the square that reaches `radius` cells to each side. No-data has no vote.
Runs smoothed(const Map& map, std::uint32_t radius, core::Progress& progress);

}  // namespace heddle::algorithms::zones
