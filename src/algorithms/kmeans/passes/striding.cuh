// What the kernels of the passes share. Each block strides over the cells, so that it sets up its tables once.
#pragma once

#include "algorithms/cells/batch.cuh"
#include "algorithms/kmeans/passes/shapes.cuh"

namespace heddle::algorithms::kmeans {

using Long = unsigned long long;  // The type that CUDA's 64-bit atomics take.

/// Calls visit(batch) as often in every thread of a warp, so that they may vote.
template <class Visit>
__device__ __forceinline__ void for_each_batch(const CellView& view, const Visit& visit) {
    const uint64_t per_block = blockDim.x * Batch::size;
    for (uint64_t first = blockIdx.x * per_block; first < view.count; first += gridDim.x * per_block) {
        visit(Batch(view, first + threadIdx.x / warp_threads * Batch::per_warp));
    }
}

/// Returns once the whole block has come this far.
__device__ __forceinline__ Lookup with_shared_directory(Lookup lookup) {
    __shared__ Entry directory[Lookup::slots];
    for (uint32_t slot = threadIdx.x; slot < Lookup::slots; slot += blockDim.x) {
        directory[slot] = lookup.directory[slot];
    }
    __syncthreads();
    lookup.directory = directory;
    return lookup;
}

/// Few keys need it, so it is kept out of the loops.
__device__ __noinline__ inline Entry searched(const Window* windows, Entry entry, Key key) {
    return Lookup::search(windows + entry.first_window(), entry.window_count(), key);
}

}  // namespace heddle::algorithms::kmeans
