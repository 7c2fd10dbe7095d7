#pragma once

#include <cstdint>

namespace heddle::algorithms::kmeans::bands {

/// Which of a GPU's kernels finds the labels.
enum class Labeller : std::uint8_t {
    fused,   ///< For few bands and centres: a cell stays in registers until it is added up.
    tensor,  ///< On tensor cores, in float16.
    plain,   ///< In float32, for any shape.
};

/// One way to run k-means on rows. Nothing here changes a result.
struct Tactic {
    const char* name = "";

    // On the CPU.
    bool uses_bounds = false;
    std::uint32_t narrower_by = 0;

    // On a GPU.
    Labeller labeller = Labeller::plain;
    std::uint32_t cells_per_block = 0;  ///< Of the fused kernel, at most.
};

}  // namespace heddle::algorithms::kmeans::bands
