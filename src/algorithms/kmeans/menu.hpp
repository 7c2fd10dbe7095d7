// What k-means offers a selector.
#pragma once

#include "algorithms/cells/candidates.hpp"
#include "algorithms/kmeans/kmeans.hpp"
#include "algorithms/kmeans/tactic.hpp"

namespace heddle::algorithms::kmeans {

/// Its name tells the method and the class of k.
tuning::Task task_for(const Cells& cells, std::uint64_t count, const Options& options);

Menu<Tactic> menu_for(const core::Queue& queue, std::uint64_t cells, const Options& options);

/// How many bins the first pass should have.
std::uint32_t first_bins(const core::Queue& queue, const Tactic& tactic, heddle_kmeans_method method, std::uint32_t k);

/// The most that the passes' tables and the copies can take, for any call with this task.
std::uint64_t workspace_of(const core::Queue& queue, const Tactic& tactic, const tuning::Task& task,
                           const core::Element& element, const Options& options);

}  // namespace heddle::algorithms::kmeans
