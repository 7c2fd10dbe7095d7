// Clusters as a stored model. docs/stacks.md has the format.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "algorithms/kmeans/clusters.hpp"

namespace heddle::algorithms::kmeans {

std::string model_of(const Clusters& clusters);
Clusters clusters_in(std::string_view model);
Clusters load_model(const std::filesystem::path& path);

}  // namespace heddle::algorithms::kmeans
