// The first pass, which finds how wide the exact sums must be.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/kmeans/chunks/data.hpp"

namespace heddle::algorithms::kmeans::bands {

/// The least and the greatest value of each band of each cluster, from the peaks of a survey or a description.
struct Ranges {
    std::vector<double> least;
    std::vector<double> greatest;

    static Ranges in(std::span<const std::uint64_t> peaks, const Form& form);
};

struct Survey {
    std::uint64_t valid = 0;
    /// Of Question::means, with one centre, factors of 1, the cells' ranges and both grids. Only if a cell is valid.
    Pass pass;
};

/// Refuses values and weights whose squares or sums could overflow, and negative weights.
Survey survey(Data& data, std::uint32_t k);

/// Refuses what survey() would.
void check_magnitude(double value, const char* what);

}  // namespace heddle::algorithms::kmeans::bands
