#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "algorithms/cells/stack.hpp"
#include "algorithms/kmeans/clusters.hpp"
#include "core/progress.hpp"

namespace heddle::algorithms::kmeans {

struct Source;

/// As heddle_kmeans_options describes them.
struct Options {
    std::uint32_t k = 0;
    heddle_kmeans_method method = HEDDLE_KMEANS_DEFAULT;
    std::optional<core::Array> labels;
    double scale = 1;  ///< These two are the layer's, for a plain band.
    double offset = 0;
    std::span<const double> initial_centres;
    double precision = 0;
    std::uint32_t max_iterations = 0;
    heddle_kmeans_start start = HEDDLE_START_DEFAULT;
    std::uint64_t seed = 0;
    std::uint32_t restarts = 0;
    bool standardize = false;
    double trim = 0;
    std::uint64_t memory_bytes = 0;
    std::vector<std::string> band_names;
    /// Whether the cells are one band that a histogram can stand for. check_options() sets it.
    bool is_plain_band = false;

    /// Whether the data's lowest values are the highest stored ones, and so win ties.
    bool is_reversed() const { return scale < 0; }
    std::uint32_t most_iterations() const {
        return max_iterations == 0 ? HEDDLE_KMEANS_DEFAULT_ITERATIONS : max_iterations;
    }
};

/// A null `queue` is `auto`.
Clusters kmeans(core::Queue* queue, const Source& source, const Options& options, core::Progress& progress);

}  // namespace heddle::algorithms::kmeans
