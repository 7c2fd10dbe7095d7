// One band that lies whole on the device.
#pragma once

#include <optional>

#include "algorithms/kmeans/kmeans.hpp"

namespace heddle::algorithms::kmeans {

/// It writes the labels too. Empty if no cell is valid.
std::optional<Clusters> solve_whole_band(core::Queue& queue, const tuning::Task& task, const Cells& cells,
                                         const Options& options, core::Progress& progress);

}  // namespace heddle::algorithms::kmeans
