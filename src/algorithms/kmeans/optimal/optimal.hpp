#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "algorithms/kmeans/histogram.hpp"
#include "algorithms/kmeans/kmeans.hpp"

namespace heddle::algorithms::kmeans {

/// How many bins a pass should have.
std::uint32_t bins_for_optimum(std::uint32_t k);

/// Hears, before the second pass, a key near which each of the inner cuts will likely lie.
using Forecast = std::function<void(std::span<const std::uint64_t>)>;

/// The lowest of the cuts with the least inertia. With fewer than k distinct values, each is a cluster.
Cuts optimal_cuts(Histogram& histogram, const Options& options, core::Progress& progress, const Forecast& forecast);

}  // namespace heddle::algorithms::kmeans
