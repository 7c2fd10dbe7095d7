#pragma once

#include <cstdint>
#include <span>

#include "algorithms/kmeans/histogram.hpp"

namespace heddle::algorithms::kmeans {

/// The cuts that put each cell with the nearest of the ascending `centres`, the lowest or the highest of equals. It
/// splits the leaves that they fall inside.
Cuts cuts_between(Histogram& histogram, std::span<const double> centres, bool highest_wins);

}  // namespace heddle::algorithms::kmeans
