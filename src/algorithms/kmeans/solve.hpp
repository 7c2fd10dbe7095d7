#pragma once

#include "algorithms/cells/resident.hpp"
#include "algorithms/kmeans/kmeans.hpp"
#include "algorithms/kmeans/labeller.hpp"
#include "algorithms/kmeans/passes/passes.hpp"

namespace heddle::algorithms::kmeans {

/// Empty if no cell is valid.
std::optional<Clusters> solve_with(core::Queue& queue, Passes& passes, const Tactic& tactic, const ResidentCells& cells,
                                   const Options& options, core::Progress& progress, Labeller* labeller = nullptr);

/// Clusters cells that are on the queue's device, and queues the writing of `labels` if the options have any. Empty if
/// no cell is valid.
std::optional<Clusters> solve(core::Queue& queue, const Tactic& tactic, const ResidentCells& cells,
                              const Resident& labels, const Options& options, core::Progress& progress);

}  // namespace heddle::algorithms::kmeans
