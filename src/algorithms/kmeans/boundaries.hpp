#pragma once

#include <cstdint>
#include <span>

#include "algorithms/kmeans/histogram.hpp"

namespace heddle::algorithms::kmeans {

/// The cuts that put each cell with the nearest of the ascending `centres`, the lowest or the highest of equals. It
/// splits the leaves that they fall inside.
Cuts cuts_between(Histogram& histogram, std::span<const double> centres, bool highest_wins);

/// Of one pass that cuts_between() takes for k centres.
std::uint64_t most_bins_in_split(std::uint32_t k);

}  // namespace heddle::algorithms::kmeans
