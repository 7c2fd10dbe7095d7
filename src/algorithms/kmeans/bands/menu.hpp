// What k-means on rows offers a selector.
#pragma once

#include "algorithms/kmeans/bands/tactic.hpp"
#include "algorithms/kmeans/chunks/data.hpp"
#include "tuning/choice.hpp"
#include "tuning/placement.hpp"

namespace heddle::algorithms::kmeans::bands {

/// Its name tells the classes of the bands and of k.
tuning::Task task_for(const Form& form, std::uint64_t cells, std::uint32_t k);

/// Of so many passes over the cells.
tuning::Cost cost_of(const Form& form, std::uint32_t k, double passes);

const Tactic& default_tactic(const core::Queue& queue, const Pass& pass);

/// A tuner times the first iterations from `start`, a pass of Question::means, on some of the cells.
const Tactic& chosen_tactic(const Data& data, const Pass& start, core::Progress& progress);

}  // namespace heddle::algorithms::kmeans::bands
