// Adds cells up by bin: in a thread's registers, then in its block's shared memory, then in global memory.
#pragma once

#include "algorithms/cells/batch.cuh"
#include "algorithms/kmeans/passes/shapes.cuh"

namespace heddle::algorithms::kmeans {

using Long = unsigned long long;  // The type that CUDA's 64-bit atomics take.

/// Adds a number of `given` words to one of `count`. Each carry is passed on by the thread that caused it, so the total
/// is exact in any order.
template <int count, int given, class Word>
__device__ __forceinline__ void add_words(Word* words, const Word* addend, Word carry = 0) {
    const Word part = (given > 0 ? addend[0] : 0) + carry;
    if constexpr (count == 1) {
        atomicAdd(words, part);
    } else {
        const bool carries = atomicAdd(words, part) + part < part || (given > 0 && part < carry);
        Word rest = carries ? 1 : 0;
#pragma unroll
        for (int i = 1; i < given; ++i) {
            rest |= addend[i];
        }
        if (rest != 0) {
            add_words<count - 1, given - 1, Word>(words + 1, addend + 1, carries ? 1 : 0);
        }
    }
}

/// A bin's ends soon stop moving, and a read is cheaper than an atomic.
template <class Word>
__device__ __forceinline__ void raise_to(Word* word, Word value) {
    if (*static_cast<volatile Word*>(word) < value) {
        atomicMax(word, value);
    }
}

__device__ __forceinline__ void add_to_global(Tally& tally, const Tally& part) {
    const Long sum[2] = {part.sum[0], part.sum[1]};
    const Long squares[3] = {part.squares[0], part.squares[1], part.squares[2]};
    atomicAdd(reinterpret_cast<Long*>(&tally.count), static_cast<Long>(part.count));
    add_words<2, 2>(reinterpret_cast<Long*>(tally.sum), sum);
    add_words<3, 3>(reinterpret_cast<Long*>(tally.squares), squares);
    raise_to<Long>(reinterpret_cast<Long*>(&tally.highest), part.highest);
    raise_to<Long>(reinterpret_cast<Long*>(&tally.lowest_inverted), part.lowest_inverted);
}

/// Some cells of one batch that lie in one bin.
struct Run {
    uint32_t bin;
    uint32_t count;
    Key sum;
    uint64_t squares;
    uint64_t squares_high;
    Key highest;
    Key lowest_inverted;

    static __device__ __forceinline__ Run of(const Hit<Key>& hit) {
        const uint64_t high = sizeof(Key) == 8 ? __umul64hi(hit.offset, hit.offset) : 0;
        return {hit.bin, 1, hit.offset, static_cast<uint64_t>(hit.offset) * hit.offset, high, hit.offset, ~hit.offset};
    }

    __device__ __forceinline__ void add(const Run& other) {
        count += other.count;
        sum += other.sum;
        squares += other.squares;
        if constexpr (sizeof(Key) == 8) {
            squares_high += other.squares_high + (squares < other.squares ? 1 : 0);
        }
        highest = max(highest, other.highest);
        lowest_inverted = max(lowest_inverted, other.lowest_inverted);
    }
};

/// Bins in shared memory. A slot belongs to the first bin that asks for it, and the others go to global memory.
template <bool has_room_for_all>
class BinCache {
public:
    /// `slots` is a power of two. The whole block calls this, and waits for itself before it adds.
    __device__ __forceinline__ BinCache(void* memory, uint32_t slots, Tally* tallies)
        : bins_(static_cast<Cached*>(memory)), slots_(slots), tallies_(tallies) {
        for (uint32_t slot = threadIdx.x; slot < slots; slot += blockDim.x) {
            bins_[slot] = {};
        }
    }

    __device__ __forceinline__ void add(const Run& run) {
        Cached& cached = bins_[has_room_for_all ? run.bin : run.bin & (slots_ - 1)];
        const uint32_t tag = run.bin + 1;
        if (!has_room_for_all && *static_cast<volatile uint32_t*>(&cached.tag) != tag) {
            if (const uint32_t owner = atomicCAS(&cached.tag, 0U, tag); owner != 0 && owner != tag) {
                spill(tallies_, run);
                return;
            }
        }
        const uint32_t sum[] = {low(run.sum), high(run.sum)};
        const uint32_t squares[] = {low(run.squares), high(run.squares), low(run.squares_high), high(run.squares_high)};
        atomicAdd(&cached.count, run.count);
        add_words<Cached::sum_words, Cached::sum_words - 1>(cached.sum, sum);
        add_words<Cached::square_words, Cached::square_words - 1>(cached.squares, squares);
        raise_to<End>(&cached.highest, run.highest);
        raise_to<End>(&cached.lowest_inverted, run.lowest_inverted);
    }

    /// The whole block calls this, once it has waited for itself.
    __device__ __forceinline__ void flush() {
        for (uint32_t slot = threadIdx.x; slot < slots_; slot += blockDim.x) {
            const Cached& cached = bins_[slot];
            if (cached.count == 0) {
                continue;
            }
            Tally part{cached.count, {}, {}, cached.highest, widen_inverted(cached.lowest_inverted)};
            memcpy(part.sum, cached.sum, sizeof cached.sum);
            memcpy(part.squares, cached.squares, sizeof cached.squares);
            add_to_global(tallies_[has_room_for_all ? slot : cached.tag - 1], part);
        }
    }

private:
    using Cached = CachedBin<Key>;
    using End = Cached::End;

    static __device__ __forceinline__ uint32_t low(uint64_t value) { return static_cast<uint32_t>(value); }
    static __device__ __forceinline__ uint32_t high(uint64_t value) { return static_cast<uint32_t>(value >> 32); }
    static __device__ __forceinline__ uint64_t widen_inverted(Key inverted) {
        return ~static_cast<uint64_t>(~inverted);
    }

    static __device__ __noinline__ void spill(Tally* tallies, Run run) {
        add_to_global(tallies[run.bin], {run.count,
                                         {run.sum, 0},
                                         {run.squares, run.squares_high, 0},
                                         run.highest,
                                         widen_inverted(run.lowest_inverted)});
    }

    Cached* bins_;
    uint32_t slots_;
    Tally* tallies_;
};

}  // namespace heddle::algorithms::kmeans
