// Clusters as a stored model. docs/kmeans.md has the format.
#pragma once

#include <string>
#include <string_view>

#include "algorithms/kmeans/clusters.hpp"

namespace heddle::algorithms::kmeans {

std::string model_of(const Clusters& clusters);
Clusters clusters_in(std::string_view model);

}  // namespace heddle::algorithms::kmeans
