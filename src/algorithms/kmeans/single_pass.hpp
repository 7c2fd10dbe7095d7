// The calls that make one pass over the cells that they are given. A null `queue` is `auto`.
#pragma once

#include <string>
#include <string_view>

#include "algorithms/kmeans/chunks/data.hpp"
#include "algorithms/kmeans/clusters.hpp"

namespace heddle::algorithms::kmeans {

/// `data` has rows, of a whole stack.
const char* label(Data& data, const Clusters& clusters, const core::Array& labels);

/// As heddle_clusters_check_bands describes it.
void check_bands(const Clusters& clusters, const std::vector<std::string>& given);

tuning::Placement predict(core::Queue* queue, const Clusters& clusters, const Stack& stack, const core::Array& labels);

/// Sets `summary` to the chunk's, encoded.
tuning::Placement run_pass(core::Queue* queue, std::string_view encoded_pass, const Stack& chunk, std::uint64_t first,
                           std::string& summary);

}  // namespace heddle::algorithms::kmeans
