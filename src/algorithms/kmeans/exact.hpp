// What is computed from a histogram with integers of any size, and rounded once at most.
#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/kmeans/histogram.hpp"

namespace heddle::algorithms::kmeans {

/// The mean of each cluster. An empty one has none.
std::vector<double> means_of(const Histogram& histogram, const Cuts& cuts);

/// About the clusters' means, times scale^2. No cluster is empty.
double inertia_of(const Histogram& histogram, const Cuts& cuts, double scale);

/// Picks one of the ascending `candidates` for each cut, so that no cluster is empty and the inertia is least. Of equal
/// choices it takes the lowest or the highest.
Cuts best_of(const Histogram& histogram, std::vector<std::vector<std::uint64_t>> candidates, bool takes_highest);

}  // namespace heddle::algorithms::kmeans
