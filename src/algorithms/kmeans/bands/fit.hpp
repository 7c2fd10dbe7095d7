#pragma once

#include <optional>

#include "algorithms/kmeans/chunks/data.hpp"
#include "algorithms/kmeans/kmeans.hpp"

namespace heddle::algorithms::kmeans::bands {

/// Lloyd's algorithm on rows, with no labels. Empty if no cell is valid.
std::optional<Clusters> fit(Data& data, const Options& options, core::Progress& progress);

}  // namespace heddle::algorithms::kmeans::bands
