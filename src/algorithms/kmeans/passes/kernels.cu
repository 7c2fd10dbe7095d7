// The passes of one-band k-means. Each block strides over the cells, so that it sets up its tables once.
#include "algorithms/kmeans/passes/bin_cache.cuh"

using namespace heddle::algorithms;
using namespace heddle::algorithms::kmeans;

/// Calls visit(batch) as often in every thread of a block, so that it may wait for the block.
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

extern "C" __global__ void sample(CellView view, uint64_t* keys) {
    const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    keys[index] = sampled_key<Cell>(view, index);
}

extern "C" __global__ void __launch_bounds__(tally_threads, sizeof(Key) == 4 ? 2 : 1)
    tally(CellView view, Lookup global_lookup, uint32_t cache_slots, uint32_t bins, Tally* tallies) {
    extern __shared__ uint64_t cache_memory[];
    BinCache cache(cache_memory, cache_slots, bins, tallies);
    const Lookup lookup = with_shared_directory(global_lookup);
    for_each_batch(view, [&](const Batch& batch) {
        Run run;
#pragma unroll
        for (int i = 0; i < Batch::size; ++i) {
            const Hit<Key> hit = batch.is_valid(i, view.validity) ? lookup.find(batch.key(i)) : Hit<Key>{no_bin, 0};
            if (hit.bin == no_bin) {
                continue;
            }
            if (hit.bin != run.bin) {
                if (run.count != 0) {
                    cache.add(run);
                }
                run = {hit.bin};
            }
            run.add(hit.offset);
        }
        if (run.count != 0) {
            cache.add(run);
        }
    });
    __syncthreads();
    cache.flush();
}

extern "C" __global__ void __launch_bounds__(stream_threads)
    gather(CellView view, Lookup global_lookup, Cell* gathered, uint64_t room, Long* found) {
    // A block reserves room for all its threads at once, or they would queue for `found`.
    __shared__ uint32_t found_in_block;
    __shared__ uint64_t block_first;
    if (threadIdx.x == 0) {
        found_in_block = 0;
    }
    const Lookup lookup = with_shared_directory(global_lookup);
    for_each_batch(view, [&](const Batch& batch) {
        uint32_t hits = 0;
#pragma unroll
        for (int i = 0; i < Batch::size; ++i) {
            if (batch.is_valid(i, view.validity) && lookup.find(batch.key(i)).bin != no_bin) {
                hits |= 1U << i;
            }
        }
        uint64_t at = hits == 0 ? 0 : atomicAdd(&found_in_block, static_cast<uint32_t>(__popc(hits)));
        __syncthreads();
        if (threadIdx.x == 0 && found_in_block != 0) {
            block_first = atomicAdd(found, static_cast<Long>(found_in_block));
            found_in_block = 0;
        }
        __syncthreads();
        if (hits == 0) {
            return;
        }
        at += block_first;
#pragma unroll
        for (int i = 0; i < Batch::size; ++i) {
            if ((hits & (1U << i)) != 0 && at < room) {
                gathered[at++] = batch.cell(i);
            }
        }
    });
}

template <class Label>
__device__ __forceinline__ void label(const CellView& view, const Labelling& labelling, Label* labels) {
    __shared__ Key thresholds[Labelling::capacity];
    for (uint32_t index = threadIdx.x; index < Labelling::capacity; index += blockDim.x) {
        thresholds[index] = static_cast<Key>(labelling.thresholds[index]);
    }
    const uint32_t last = labelling.count;
    const bool reversed = labelling.reversed;
    __syncthreads();
    for_each_batch(view, [&](const Batch& batch) {
        uint32_t below[Batch::size] = {};
        for (uint32_t step = (1U << (32 - __clz(last))) / 2; step > 0; step /= 2) {
#pragma unroll
            for (int i = 0; i < Batch::size; ++i) {
                below[i] += thresholds[below[i] + step - 1] < batch.key(i) ? step : 0;
            }
        }
#pragma unroll
        for (int first = 0; first < Batch::size; first += 4) {
            Quad<Label> quad;
#pragma unroll
            for (int i = first; i < first + 4; ++i) {
                const uint32_t cluster = reversed ? last - below[i] : below[i];
                quad.at[i % 4] = static_cast<Label>(batch.is_valid(i, view.validity) ? cluster : ~0U);
            }
            const uint64_t at = batch.position(first);
            if (at + 4 <= view.count && is_quad_aligned(labels)) {
                *reinterpret_cast<Quad<Label>*>(labels + at) = quad;
                continue;
            }
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                if (at + i < view.count) {
                    labels[at + i] = quad.at[i];
                }
            }
        }
    });
}

extern "C" __global__ void __launch_bounds__(stream_threads)
    label_uint8(CellView view, const Labelling* labelling, uint8_t* labels) {
    label(view, *labelling, labels);
}

extern "C" __global__ void __launch_bounds__(stream_threads)
    label_int32(CellView view, const Labelling* labelling, int32_t* labels) {
    label(view, *labelling, labels);
}
