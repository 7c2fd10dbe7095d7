#pragma once

#include <heddle/heddle.h>

#include <utility>
#include <vector>

#include "algorithms/kmeans/chunks/data.hpp"
#include "algorithms/kmeans/clusters.hpp"

struct heddle_clusters {
    explicit heddle_clusters(heddle::algorithms::kmeans::Clusters found) : clusters(std::move(found)) {
        for (const std::string& name : clusters.band_names) {
            band_names.push_back(name.c_str());
        }
    }

    const heddle::algorithms::kmeans::Clusters clusters;
    std::vector<const char*> band_names;
};

namespace heddle::abi {

/// What each of the C functions that fit does, once it has its cells.
void fit(heddle_queue* queue, const algorithms::kmeans::Source& source, const heddle_kmeans_options& options,
         heddle_clusters*& clusters, heddle_placement* placement);

/// Refuses the scale and offset that only heddle_kmeans takes.
heddle_kmeans_options read_options_for_layers(const heddle_kmeans_options* options, std::string_view name);

}  // namespace heddle::abi
