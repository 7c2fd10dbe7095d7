#pragma once

#include <cstdint>
#include <span>

#include "algorithms/kmeans/histogram.hpp"

namespace heddle::algorithms::kmeans {

/// The cuts that put each cell with the nearest of the ascending `centres`, the lowest of equals. It splits the leaves
/// that they fall inside.
Cuts cuts_between(Histogram& histogram, std::span<const double> centres);

}  // namespace heddle::algorithms::kmeans
