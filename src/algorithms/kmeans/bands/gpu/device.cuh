// What the kernels on rows share. The macro CELL is the type of the rows' values.
#pragma once

#include "algorithms/kmeans/bands/gpu/shapes.cuh"

namespace heddle::algorithms::kmeans::bands {

using Value = CELL;

constexpr uint32_t warp_lanes = 32;

template <class T, uint32_t Count>
struct alignas((sizeof(T) * Count) % 16 == 0  ? 16
               : (sizeof(T) * Count) % 8 == 0 ? 8
                                              : 4) Packed {
    T values[Count];
};

__device__ __forceinline__ void add_to(int64_t* word, int64_t amount) {
    atomicAdd(reinterpret_cast<unsigned long long*>(word), static_cast<unsigned long long>(amount));
}

__device__ __noinline__ void add_rest_to(const TableView table, uint32_t cluster, uint32_t place, uint32_t column,
                                         double rest) {
    add_rest(table, cluster, place, column, rest, add_to);
}

__device__ __noinline__ int32_t exact_label_of(const Value* row, const CentresView centres) {
    return exact_label(row, centres, [](uint32_t) { return true; });
}

/// The two least scores. Each may hold its centre's index in its low bits.
struct Podium {
    float best = worst_score;
    float second = worst_score;

    __device__ __forceinline__ void enter(float score) {
        second = fminf(second, fmaxf(best, score));
        best = fminf(best, score);
    }

    static __device__ __forceinline__ float marked(float score, Marks marks, uint32_t index) {
        return __uint_as_float((__float_as_uint(score) & marks.score_bits) | index);
    }

    __device__ __forceinline__ uint32_t mark_of_best(Marks marks) const {
        return __float_as_uint(best) & ~marks.score_bits;
    }
};

/// What distance() gives, from `strands` neighbouring lanes that each take one strand and all get the result.
__device__ __forceinline__ double distance_by_team(const Value* row, const double* centre, const double* factors,
                                                   uint32_t bands) {
    if (bands < strands) {
        return distance(row, centre, factors, bands);
    }
    double sum = 0;
#pragma unroll 8
    for (uint32_t band = threadIdx.x % strands; band < bands; band += strands) {
        sum += square_of(row[band], centre[band], factors[band]);
    }
    const uint32_t team = 0xffU << (threadIdx.x % warp_lanes / strands * strands);
    for (uint32_t step = 1; step < strands; step *= 2) {
        sum += __shfl_xor_sync(team, sum, step);
    }
    return sum;
}

}  // namespace heddle::algorithms::kmeans::bands
