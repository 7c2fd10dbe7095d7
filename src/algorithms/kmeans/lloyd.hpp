#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/kmeans/histogram.hpp"
#include "algorithms/kmeans/kmeans.hpp"

namespace heddle::algorithms::kmeans {

/// Centres are in the cells' stored units. Every cell lies in the cluster of its nearest centre, and none is empty.
struct LloydResult {
    std::vector<double> centres;
    Cuts cuts;
    std::uint32_t iterations = 0;
    bool converged = false;
};

/// How many bins the first pass should have.
std::uint32_t bins_for_lloyd(const core::Queue& queue, std::uint32_t k);

/// Lloyd's iterations, which read the cells only where a boundary falls inside a bin.
LloydResult lloyd(Histogram& histogram, const Options& options, core::Progress& progress);

}  // namespace heddle::algorithms::kmeans
