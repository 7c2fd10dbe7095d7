#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "algorithms/kmeans/histogram.hpp"
#include "algorithms/kmeans/passes/passes.hpp"

namespace heddle::algorithms::kmeans {

/// Turns the cuts of one band into labels.
class Labeller {
public:
    Labeller(DevicePasses& passes, const ResidentCells& cells, Labels labels, bool is_reversed)
        : passes_(passes), cells_(cells), labels_(std::move(labels)), is_reversed_(is_reversed) {}

    /// Takes a key near which each inner cut will likely lie.
    void foresee(std::span<const std::uint64_t> keys);

    /// Queues the writing of the labels. No cluster is empty.
    void label(const Histogram& histogram, const Cuts& cuts);

private:
    Labelling labelling() const;

    DevicePasses& passes_;
    const ResidentCells& cells_;
    Labels labels_;
    bool is_reversed_;
    std::vector<std::uint64_t> thresholds_;
};

}  // namespace heddle::algorithms::kmeans
