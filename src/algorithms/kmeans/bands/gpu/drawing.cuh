// What the kernels that choose cells as centres share. Their blocks have `usual_threads`.
#pragma once

#include "algorithms/kmeans/bands/gpu/device.cuh"
#include "algorithms/kmeans/bands/rules/draw.cuh"

namespace heddle::algorithms::kmeans::bands {

/// Calls visit(cell, whether this thread leads, distance_to(centre, factors)). A long row is read by a team of threads,
/// so that their loads lie side by side.
template <class Visit>
__device__ __forceinline__ void for_each_cell_by_teams(const RowsView& rows, const Visit& visit) {
    const uint32_t team = rows.bands < 2 * strands ? 1 : strands;
    const uint32_t thread = (blockIdx.x * blockDim.x) + threadIdx.x;
    for (uint32_t cell = thread / team; cell < rows.count; cell += gridDim.x * blockDim.x / team) {
        const Value* row = rows.row<Value>(cell);
        visit(cell, thread % team == 0, [&](const double* centre, const double* factors) {
            return team == 1 ? distance(row, centre, factors, rows.bands)
                             : distance_by_team(row, centre, factors, rows.bands);
        });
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
