#pragma once

#include <cstdint>

#include "algorithms/zones/runs.hpp"

namespace heddle::algorithms::zones {

/// Gives each patch of fewer than `least` cells the zone with which it shares the longest border: the smallest patch
/// first, and of equals the one that begins first. A patch that touches no other stays.
void absorb_small_patches(Runs& runs, std::uint32_t zones, std::uint64_t least, core::Progress& progress);

}  // namespace heddle::algorithms::zones
