#pragma once

#include <span>

#include "core/progress.hpp"
#include "tuning/trial/contest.hpp"

namespace heddle::tuning {

/// When so many candidates have all failed, the fault is likely one that the others share.
constexpr std::size_t most_tried_in_vain = 64;

struct Effort {
    double budget_seconds = 0;  ///< As in heddle_selector_options.
    bool is_exhaustive = false;
};

// `permitted` is best first. These set the choice's index, origin and trials, and fail if no candidate can be used.

/// Runs nothing.
void take_first_usable(Contest& contest, std::span<const std::size_t> permitted, Choice& choice);
void take_fastest(Contest& contest, std::span<const std::size_t> permitted, const Effort& effort,
                  core::Progress& progress, Choice& choice);

/// Whether it says something of one candidate, and not of the device or the call as a whole.
bool is_the_candidates_fault(const core::Error& error);

}  // namespace heddle::tuning
