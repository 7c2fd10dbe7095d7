// One band's passes, over chunks.
#pragma once

#include <memory>
#include <optional>

#include "algorithms/kmeans/chunks/data.hpp"
#include "algorithms/kmeans/kmeans.hpp"

namespace heddle::algorithms::kmeans {

/// For Question::sample and Question::tally.
std::unique_ptr<Worker> one_band_worker(core::Queue& queue);

/// What solve() gives for the same cells, with no labels.
std::optional<Clusters> solve_in_chunks(Data& data, const Options& options, core::Progress& progress);

}  // namespace heddle::algorithms::kmeans
