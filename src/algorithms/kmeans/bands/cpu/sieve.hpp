// Labels rows on the CPU: a strip of them at a time in float32, and then exactly where that leaves a doubt.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "algorithms/kmeans/bands/frame.hpp"
#include "cpu/simd_level.hpp"

namespace heddle::algorithms::kmeans::bands {

/// Cells that are labelled together, and one thread's room for that.
struct Batch {
    static constexpr std::uint32_t capacity = 256;

    std::uint32_t count = 0;
    std::array<std::uint32_t, capacity> cells{};
    std::array<std::int32_t, capacity> labels{};
    /// By how much every other centre is farther at least, in plain distance. It is set only if asked for.
    std::array<float, capacity> leads{};
    std::vector<float> scratch;
};

class CpuSieve {
public:
    CpuSieve(const Pass& pass, cpu::SimdLevel level);

    void label(const RowsView& rows, Batch& batch, bool finds_leads) const;

private:
    template <class Lanes, class Value>
    class Strip;

    template <class Lanes>
    void label_with(const RowsView& rows, Batch& batch, bool finds_leads) const;

    cpu::SimdLevel level_;
    heddle_type type_;
    CentresView centres_;
    Frame frame_;
    Margin margin_;
    std::vector<float> narrow_origin_;
    std::vector<float> narrow_gains_;
    std::vector<float> tiles_;  ///< -g, by tile, band and centre.
    std::vector<float> constants_;
    std::vector<float> norms_;
    WidestMargin widest_margin_{};
};

}  // namespace heddle::algorithms::kmeans::bands
