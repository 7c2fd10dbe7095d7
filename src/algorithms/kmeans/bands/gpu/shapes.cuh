// The launch shapes and the layouts in memory on which the CUDA kernels and their drivers agree.
#pragma once

#include "algorithms/kmeans/bands/rules/sieve.cuh"
#include "algorithms/kmeans/bands/rules/sums.cuh"

// For a function that also gives constants outside any other.
#ifdef __CUDACC__
#define HEDDLE_CONSTANT __host__ __device__ constexpr
#else
#define HEDDLE_CONSTANT constexpr
#endif

namespace heddle::algorithms::kmeans::bands {

constexpr uint32_t usual_threads = 256;

/// Centres as a sieve reads them, in whole tiles.
struct PlacedCentres {
    void* tiles;  ///< -g.
    float* constants;
    float* norms;
    uint32_t tile_count;
};

constexpr uint32_t plain_tile = 8;

/// The bits of a score that a centre's index leaves. Were it a constant, marking would take two instructions.
struct Marks {
    uint32_t score_bits;
};

// ---- The kernels that fold labelled cells into a table ----

constexpr uint32_t folding_threads = 1024;
/// The columns that a thread takes, where float32 rows can be read in such groups.
constexpr uint32_t wide_group = 4;

/// The columns that one block folds, and how it holds them in shared memory.
struct Slicing {
    uint32_t columns;
    uint32_t copies;  ///< Of each word, so that a warp's threads meet in no bank. With none, it holds nothing.
    uint32_t clusters;

    HEDDLE_SHARED uint32_t width() const { return columns * copies; }
};

// ---- The fused kernel ----

constexpr uint32_t most_fused_bands = 16;
constexpr uint32_t most_fused_centres = 32;

/// Cells that a thread has in flight.
HEDDLE_CONSTANT uint32_t fused_batch_for(uint32_t row_bytes) {
    return row_bytes <= 16 ? 4 : 2;
}

template <class Real>
struct FusedBands {
    Real origin[most_fused_bands];
    Real gains[most_fused_bands];
    Real rounders[busy_places<Real>][most_fused_bands + 1];
};

/// It is a kernel's parameter, so that each value is an operand that needs no load.
struct FusedSieve {
    float centres[most_fused_centres][most_fused_bands];  ///< -g.
    float constants[most_fused_centres];
    FusedBands<float> narrow;
    FusedBands<double> wide;
    Margin margin;
    WidestMargin widest_margin;
    Marks marks;
};

// ---- The tensor kernel ----

constexpr uint32_t tensor_tile = 64;
constexpr uint32_t tensor_index_bits = 4;
constexpr uint32_t tensor_step = 16;  ///< Bands in one product.
constexpr uint32_t most_tensor_steps = 8;

/// A slab is the bands that a thread holds in registers.
struct Slabs {
    uint32_t count;
    uint32_t steps;  ///< In each.

    static HEDDLE_CONSTANT Slabs of(uint32_t bands) {
        const uint32_t all_steps = (bands + tensor_step - 1) / tensor_step;
        const uint32_t slabs = (all_steps + most_tensor_steps - 1) / most_tensor_steps;
        return {slabs, (all_steps + slabs - 1) / slabs};
    }
    HEDDLE_CONSTANT uint32_t bands() const { return count * steps * tensor_step; }
};

/// A cell that the first sweep could not settle.
struct Doubt {
    uint32_t cell;
    float threshold;
};

}  // namespace heddle::algorithms::kmeans::bands
