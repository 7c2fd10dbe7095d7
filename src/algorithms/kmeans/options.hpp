#pragma once

#include "algorithms/kmeans/kmeans.hpp"

namespace heddle::algorithms::kmeans {

/// Refuses options that make no sense, alone or with these cells, and gives the method to run.
heddle_kmeans_method check_options(const Cells& cells, const Options& options);

}  // namespace heddle::algorithms::kmeans
