// The runs of k-means that a tuner times.
#pragma once

#include <string>

#include "algorithms/cells/resident.hpp"
#include "algorithms/kmeans/kmeans.hpp"
#include "algorithms/kmeans/tactic.hpp"

namespace heddle::algorithms::kmeans {

/// The caller hears of all trials as one stage, and can cancel them.
class TrialProgress {
public:
    explicit TrialProgress(core::Progress& callers);

    /// What a trial reports to.
    core::Progress& for_trial();

private:
    core::Progress& callers_;
    core::Progress muffled_;
    bool has_begun_ = false;
};

/// Stands for all that `clusters` reports but its placement.
std::string bytes_of(const Clusters& clusters);

/// Tries tactics on cells that are on the device already, and on one stretch of them if they are very many. It writes
/// to `labels`, all of which the call itself then writes again.
class Trials {
public:
    Trials(core::Queue& queue, const ResidentCells& cells, const Resident& labels, const Options& options,
           core::Progress& progress);

    /// False if no cell is valid.
    bool run(const Tactic& tactic);
    /// Stands for the last run's clusters and labels.
    std::string result() const;

private:
    core::Queue& queue_;
    const ResidentCells& cells_;
    const Resident& labels_;
    const Options& options_;
    TrialProgress progress_;
    std::uint64_t length_;
    std::uint64_t stretch_;
    Clusters clusters_;
};

}  // namespace heddle::algorithms::kmeans
