// One thread's share of the clusters' extremes.
#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/kmeans/bands/cpu/adder.hpp"
#include "algorithms/kmeans/chunks/pass.hpp"

namespace heddle::algorithms::kmeans::bands {

/// Keeps extremes of its own, and carries them over to `peaks`, which threads share. Clusters take turns in a slot if
/// they are very many.
class Extremes {
public:
    Extremes(const Pass& pass, std::uint64_t* peaks, cpu::SimdLevel level);

    void add(const RowsView& rows, const Labelled& cells);
    void finish();

private:
    template <class Value>
    void add_as(const RowsView& rows, const Labelled& cells);
    void carry(std::size_t slot);

    std::uint64_t* peaks_;
    heddle_type type_;
    cpu::SimdLevel level_;
    std::size_t columns_;
    std::vector<std::int32_t> clusters_;  ///< That in each slot.
    std::vector<std::uint64_t> held_;
    std::vector<double> row_;  ///< A cell's values and its weight.
};

}  // namespace heddle::algorithms::kmeans::bands
