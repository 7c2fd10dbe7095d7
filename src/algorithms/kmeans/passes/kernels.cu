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

/// Adds a quad's cells as one if they lie in one bin, as they do in a smooth field. The threads of a warp would
/// otherwise queue for that bin's words four times as long.
template <class Cache>
__device__ __forceinline__ void add_quad(Cache& cache, const Hit<Key> (&hits)[4]) {
    if (hits[0].bin == hits[1].bin && hits[0].bin == hits[2].bin && hits[0].bin == hits[3].bin) {
        if (hits[0].bin != no_bin) {
            Run run = Run::of(hits[0]);
#pragma unroll
            for (int i = 1; i < 4; ++i) {
                run.add(Run::of(hits[i]));
            }
            cache.add(run);
        }
        return;
    }
#pragma unroll
    for (const Hit<Key>& hit : hits) {
        if (hit.bin != no_bin) {
            cache.add(Run::of(hit));
        }
    }
}

template <bool has_room_for_all>
__device__ __forceinline__ void tally(const CellView& view, const Lookup& global_lookup, uint32_t slots,
                                      Tally* tallies) {
    extern __shared__ uint64_t cache_memory[];
    BinCache<has_room_for_all> cache(cache_memory, slots, tallies);
    const Lookup lookup = with_shared_directory(global_lookup);
    for_each_batch(view, [&](Batch batch) {
    // Unrolled, it would be slow to compile, and users wait for that.
#pragma unroll 1
        for (int quad = 0; quad < Batch::quads; ++quad) {
            Hit<Key> hits[4];
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                hits[i] = lookup.find(batch.key(i), batch.is_valid(i, view.validity));
            }
            add_quad(cache, hits);
            batch.drop_first_quad();
        }
    });
    __syncthreads();
    cache.flush();
}

extern "C" __global__ void __launch_bounds__(tally_threads, sizeof(Key) == 4 ? 2 : 1)
    tally_few_bins(CellView view, Lookup lookup, uint32_t slots, Tally* tallies) {
    tally<true>(view, lookup, slots, tallies);
}

extern "C" __global__ void __launch_bounds__(tally_threads, sizeof(Key) == 4 ? 2 : 1)
    tally_many_bins(CellView view, Lookup lookup, uint32_t slots, Tally* tallies) {
    tally<false>(view, lookup, slots, tallies);
}

/// A bit for each of the batch's valid cells that lies in a window. Few do, so those that may are read again, one by
/// one.
__device__ __forceinline__ uint32_t hits_in(const Batch& batch, const CellView& view, const Lookup& lookup) {
    uint32_t hits = 0;
#pragma unroll
    for (int i = 0; i < Batch::size; ++i) {
        hits |= lookup.directory[lookup.slot_of(batch.key(i))].bits != 0 ? 1U << i : 0;
    }
    hits &= ~batch.absent;
    for (uint32_t left = hits; left != 0; left &= left - 1) {
        const int i = __ffs(left) - 1;
        const Key key = key_of(static_cast<const Cell*>(view.values)[batch.position(i)]);
        hits ^= view.validity.admits(key) && lookup.find(key).bin != no_bin ? 0 : 1U << i;
    }
    return hits;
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
        uint32_t hits = hits_in(batch, view, lookup);
        uint64_t at = hits == 0 ? 0 : atomicAdd(&found_in_block, static_cast<uint32_t>(__popc(hits)));
        __syncthreads();
        if (threadIdx.x == 0 && found_in_block != 0) {
            block_first = atomicAdd(found, static_cast<Long>(found_in_block));
            found_in_block = 0;
        }
        __syncthreads();
        for (at += hits == 0 ? 0 : block_first; hits != 0 && at < room; hits &= hits - 1) {
            gathered[at++] = static_cast<const Cell*>(view.values)[batch.position(__ffs(hits) - 1)];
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
        // A few thresholds are quicker to compare with, one by one, than to search.
        const bool are_few = last < 8;
        for (uint32_t index = 0; are_few && index < last; ++index) {
            const Key threshold = thresholds[index];
#pragma unroll
            for (int i = 0; i < Batch::size; ++i) {
                below[i] += threshold < batch.key(i) ? 1 : 0;
            }
        }
        for (uint32_t step = are_few ? 0 : (1U << (32 - __clz(last))) / 2; step > 0; step /= 2) {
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
