#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/kmeans/bands/rules/sieve.cuh"
#include "algorithms/kmeans/chunks/pass.hpp"

namespace heddle::algorithms::kmeans::bands {

/// Moves a pass's cells to around zero and scales them to a few hundred, where rounded scores tell most. It decides how
/// many cells need an exact look, and never a label.
struct Frame {
    std::vector<double> origin;
    std::vector<double> gains;
    double zoom = 1;  ///< What distances are multiplied by.
    bool is_usable = true;

    Frame() = default;
    explicit Frame(const Pass& pass);

    /// For scores in float32, of which `index_bits` are given up to hold the centre's index.
    Margin float32_margin(std::uint32_t index_bits = 0) const;
    /// For z and g in float16.
    Margin float16_margin(std::uint32_t index_bits) const;

    FrameView view(const Margin& margin) const { return {origin.data(), gains.data(), margin}; }
};

}  // namespace heddle::algorithms::kmeans::bands
