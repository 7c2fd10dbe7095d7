// What the kernels that choose cells as centres share. Their blocks have `usual_threads`.
#pragma once

#include "algorithms/kmeans/bands/gpu/device.cuh"
#include "algorithms/kmeans/bands/rules/draw.cuh"

namespace heddle::algorithms::kmeans::bands {

/// A long row is read by a team of threads, so that their loads lie side by side.
struct TeamRow {
    const Value* values;
    uint32_t bands;

    static __device__ uint32_t team_for(uint32_t bands) { return bands < 2 * strands ? 1 : strands; }

    __device__ double distance_to(const double* centre, const double* factors) const {
        return team_for(bands) == 1 ? distance(values, centre, factors, bands)
                                    : distance_by_team(values, centre, factors, bands);
    }
};

/// Calls visit(cell, whether this thread leads its team, row).
template <class Visit>
__device__ __forceinline__ void for_each_cell_by_teams(const RowsView& rows, const Visit& visit) {
    const uint32_t team = TeamRow::team_for(rows.bands);
    const uint32_t thread = (blockIdx.x * blockDim.x) + threadIdx.x;
    for (uint32_t cell = thread / team; cell < rows.count; cell += gridDim.x * blockDim.x / team) {
        visit(cell, thread % team == 0, TeamRow{rows.row<Value>(cell), rows.bands});
    }
}

/// The block's first thread gets the result.
template <class T, class Join>
__device__ __forceinline__ T joined_in_block(T own, const Join& join) {
    __shared__ T all[usual_threads];
    all[threadIdx.x] = own;
    for (uint32_t half = usual_threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half) {
            own = all[threadIdx.x] = join(own, all[threadIdx.x + half]);
        }
    }
    return own;
}

}  // namespace heddle::algorithms::kmeans::bands
