#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "algorithms/cells/cells.hpp"
#include "core/progress.hpp"
#include "tuning/placement.hpp"

namespace heddle::algorithms::kmeans {

/// As heddle_kmeans_options describes them.
struct Options {
    std::uint32_t k = 0;
    heddle_kmeans_method method = HEDDLE_KMEANS_DEFAULT;
    std::optional<core::Array> labels;
    double scale = 1;
    double offset = 0;
    std::span<const double> initial_centres;
    double precision = 0;
    std::uint32_t max_iterations = 0;

    /// Whether the data's lowest values are the highest stored ones, and so win ties.
    bool is_reversed() const { return scale < 0; }
};

/// As heddle_clusters_info describes them.
struct Clusters {
    std::vector<double> centres;
    std::vector<double> minima;
    std::vector<double> maxima;
    std::vector<std::uint64_t> counts;
    std::uint64_t valid = 0;
    double inertia = 0;
    heddle_kmeans_method method = HEDDLE_KMEANS_DEFAULT;
    std::uint32_t iterations = 0;
    bool converged = true;
    tuning::Placement placement;
};

/// A null `queue` is `auto`.
Clusters kmeans(core::Queue* queue, const Cells& cells, const Options& options, core::Progress& progress);

}  // namespace heddle::algorithms::kmeans
