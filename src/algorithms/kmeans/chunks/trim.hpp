// Finds the limits beyond which cells are left out of a fit.
#pragma once

#include <memory>
#include <vector>

#include "algorithms/kmeans/chunks/data.hpp"

namespace heddle::algorithms::kmeans {

/// For Question::rank.
std::unique_ptr<Worker> ranking_worker(core::Queue& queue);

struct Limits {
    std::vector<double> least;  ///< For each band, or empty if no cell is valid.
    std::vector<double> greatest;
    std::uint64_t valid = 0;  ///< Before any is left out.

    /// `layer` is the only one, if the form is of cells.
    void apply_to(Form& form, const Layer& layer) const;
};

/// `deviations` median absolute deviations either side of each band's exact median. `data` has rows.
Limits trimming_limits(Data& data, double deviations);

}  // namespace heddle::algorithms::kmeans
