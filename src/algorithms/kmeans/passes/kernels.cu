// The passes of one-band k-means.
#include "algorithms/kmeans/passes/bin_cache.cuh"
#include "algorithms/kmeans/passes/sifting.cuh"

using namespace heddle::algorithms;
using namespace heddle::algorithms::kmeans;

extern "C" __global__ void sample(CellView view, uint64_t* keys) {
    const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    keys[index] = sampled_key<Cell>(view, index);
}

/// Adds four cells of a batch.
template <class Cache>
__device__ __forceinline__ void add_quad(Cache& cache, const Batch& batch, const Validity& validity,
                                         const Lookup& lookup) {
    Entry entries[4];
    int32_t greatest = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        const Entry entry = lookup.directory[lookup.slot_of(batch.key(i))];
        entries[i].bits = validity.admits(batch.key(i)) ? entry.bits : 0;
        greatest = max(greatest, static_cast<int32_t>(entries[i].bits));
    }
    if (Entry{static_cast<uint32_t>(greatest) | (batch.absent & 15)}.needs_search()) {
#pragma unroll
        for (int i = 0; i < 4; ++i) {
            entries[i].bits = (batch.absent & (1U << i)) == 0 ? entries[i].bits : 0;
            if (entries[i].needs_search()) {
                entries[i] = searched(lookup.windows, entries[i], batch.key(i));
            }
        }
    }
    // In a smooth field they lie in one bin, for whose words a warp would otherwise queue four times as long.
    Key differences = 0;
    uint32_t other_windows = 0;
#pragma unroll
    for (int i = 1; i < 4; ++i) {
        differences |= batch.key(0) ^ batch.key(i);
        other_windows |= entries[0].bits ^ entries[i].bits;
    }
    if (((differences >> entries[0].shift<Key>()) | other_windows) == 0) {
        if (entries[0].is_inside()) {
            Run run = Run::of(entries[0].hit(batch.key(0)));
#pragma unroll
            for (int i = 1; i < 4; ++i) {
                run.add(Run::of(entries[0].hit(batch.key(i))));
            }
            cache.add(run);
        }
        return;
    }
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        if (entries[i].is_inside()) {
            cache.add(Run::of(entries[i].hit(batch.key(i))));
        }
    }
}

template <bool has_room_for_all>
__device__ __forceinline__ void tally(const CellView& view, const Lookup& global_lookup, uint32_t slots,
                                      uint32_t grouped_bins, Tally* tallies) {
    extern __shared__ uint64_t cache_memory[];
    BinCache<has_room_for_all> cache(cache_memory, slots, grouped_bins, tallies);
    const Lookup lookup = with_shared_directory(global_lookup);
    for_each_batch(view, [&](Batch batch) {
    // Unrolled, it would be slow to compile, and users wait for that.
#pragma unroll 1
        for (int quad = 0; quad < Batch::quads; ++quad) {
            add_quad(cache, batch, view.validity, lookup);
            batch.drop_first_quad();
        }
    });
    __syncthreads();
    cache.flush();
}

extern "C" __global__ void __launch_bounds__(tally_threads<Key>)
    tally_few_bins(CellView view, Lookup lookup, uint32_t slots, uint32_t grouped_bins, Tally* tallies) {
    tally<true>(view, lookup, slots, grouped_bins, tallies);
}

extern "C" __global__ void __launch_bounds__(tally_threads<Key>)
    tally_many_bins(CellView view, Lookup lookup, uint32_t slots, uint32_t grouped_bins, Tally* tallies) {
    tally<false>(view, lookup, slots, grouped_bins, tallies);
}

/// With no labels, `labelling` has no thresholds. With nothing to gather, `lookup` has no directory.
extern "C" __global__ void __launch_bounds__(stream_threads, sizeof(Key) == 4 ? 5 : 2)
    sift_cells(CellView view, Lookup lookup, const Labelling* labelling, LabelView labels, Gathering into) {
    __shared__ Thresholds thresholds;
    __shared__ uint32_t slot_verdicts[Lookup::slots];
    __shared__ Basket::Held held[stream_threads / warp_threads];
    __shared__ Doubts doubts[stream_threads / warp_threads];
    thresholds.load(*labelling);
    __syncthreads();
#pragma unroll 1
    for (uint32_t slot = threadIdx.x; slot < Lookup::slots; slot += blockDim.x) {
        slot_verdicts[slot] = Verdict::on(slot, lookup, thresholds);
    }
    __syncthreads();
    Basket basket(held[threadIdx.x / warp_threads], into);
    for_each_batch(view, [&](const Batch& batch) {
        sift(batch, view, lookup, slot_verdicts, thresholds, labels, doubts[threadIdx.x / warp_threads], basket);
    });
    basket.empty();
}

/// Writes the labels of the gathered cells on which two labellings differ, as the second has them.
extern "C" __global__ void __launch_bounds__(stream_threads)
    mend_labels(Gathering gathered, const Labelling* labellings, LabelView labels) {
    __shared__ Thresholds thresholds[2];
    thresholds[0].load(labellings[0]);
    thresholds[1].load(labellings[1]);
    __syncthreads();
    for (uint64_t at = blockIdx.x * blockDim.x + threadIdx.x; at < gathered.room; at += gridDim.x * blockDim.x) {
        const Key key = key_of(static_cast<const Cell*>(gathered.cells)[at]);
        if (const uint32_t label = thresholds[1].label_of(key); label != thresholds[0].label_of(key)) {
            write_label(labels, gathered.positions[at], label);
        }
    }
}
