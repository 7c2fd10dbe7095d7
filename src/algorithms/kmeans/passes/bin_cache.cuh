// Adds cells up by bin: in a thread's registers, then in its block's shared memory, then in global memory.
#pragma once

#include "algorithms/kmeans/passes/striding.cuh"

namespace heddle::algorithms::kmeans {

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

/// Adds to all the words but the last, and returns the carry into that one.
template <int count>
__device__ __forceinline__ bool add_but_last(uint32_t (&words)[count], const uint32_t* addend) {
    bool carries = false;
#pragma unroll
    for (int i = 0; i < count - 1; ++i) {
        const uint32_t part = addend[i] + (carries ? 1 : 0);
        // The highest word of a run's sums is never full.
        carries = (atomicAdd(&words[i], part) > ~part) | (i < count - 2 && part < addend[i]);
    }
    return carries;
}

template <class Word>
__device__ __forceinline__ Word latest(const Word& word) {
    return *static_cast<const volatile Word*>(&word);
}

__device__ __forceinline__ void add_to_global(Tally& tally, const Tally& part) {
    const Long sum[2] = {part.sum[0], part.sum[1]};
    const Long squares[3] = {part.squares[0], part.squares[1], part.squares[2]};
    atomicAdd(reinterpret_cast<Long*>(&tally.count), static_cast<Long>(part.count));
    add_words<2, 2>(reinterpret_cast<Long*>(tally.sum), sum);
    add_words<3, 3>(reinterpret_cast<Long*>(tally.squares), squares);
    atomicMax(reinterpret_cast<Long*>(&tally.highest), static_cast<Long>(part.highest));
    atomicMax(reinterpret_cast<Long*>(&tally.lowest_inverted), static_cast<Long>(part.lowest_inverted));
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
    __device__ __forceinline__ BinCache(void* memory, uint32_t slots, uint32_t grouped_bins, Tally* tallies)
        : bins_(static_cast<Cached*>(memory)), slots_(slots), grouped_bins_(grouped_bins), tallies_(tallies) {
        for (uint32_t slot = threadIdx.x; slot < slots; slot += blockDim.x) {
            bins_[slot] = {};
        }
    }

    __device__ __forceinline__ void add(const Run& run) {
        Cached& cached = bins_[has_room_for_all ? run.bin : run.bin & (slots_ - 1)];
        const uint32_t tag = run.bin + 1;
        if (!has_room_for_all && latest(cached.tag) != tag) {
            if (const uint32_t owner = atomicCAS(&cached.tag, 0U, tag); owner != 0 && owner != tag) {
                spill(tallies_, run);
                return;
            }
        }
        // Squares go to the thread's own bin of the group, so that no two threads of a warp meet in a bank.
        const uint32_t own = (run.bin & ~(bins_per_group - 1)) | (threadIdx.x & (bins_per_group - 1));
        Cached& for_squares = has_room_for_all ? bins_[run.bin < grouped_bins_ ? own : run.bin] : cached;
        const uint32_t sum[] = {low(run.sum), high(run.sum)};
        const uint32_t squares[] = {low(run.squares), high(run.squares), low(run.squares_high), high(run.squares_high)};
        atomicAdd(&cached.count, run.count);
        const bool sum_carries = add_but_last(cached.sum, sum);
        // A bin's ends soon stop moving, and a read is cheaper than an atomic.
        const bool widens =
            (latest(cached.highest) < run.highest) | (latest(cached.lowest_inverted) < run.lowest_inverted);
        const bool squares_carry = add_but_last(for_squares.squares, squares);
        // All three are rare, and share one branch.
        if (sum_carries | squares_carry | widens) {
            atomicMax(&cached.highest, End{run.highest});
            atomicMax(&cached.lowest_inverted, End{run.lowest_inverted});
            if (sum_carries | squares_carry) {
                atomicAdd(&cached.sum[Cached::sum_words - 1], sum_carries ? 1U : 0U);
                atomicAdd(&for_squares.squares[Cached::square_words - 1], squares_carry ? 1U : 0U);
            }
        }
    }

    /// The whole block calls this, once it has waited for itself.
    __device__ __forceinline__ void flush() {
        for (uint32_t slot = threadIdx.x; slot < slots_; slot += blockDim.x) {
            const Cached& cached = bins_[slot];
            const uint64_t lowest_inverted = cached.count == 0 ? 0 : widen_inverted(cached.lowest_inverted);
            Tally part{cached.count, {}, {}, cached.highest, lowest_inverted};
            memcpy(part.sum, cached.sum, sizeof cached.sum);
            memcpy(part.squares, cached.squares, sizeof cached.squares);
            if ((part.count | part.squares[0] | part.squares[1] | part.squares[2]) != 0) {
                add_to_global(tallies_[has_room_for_all ? slot : cached.tag - 1], part);
            }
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
    uint32_t grouped_bins_;
    Tally* tallies_;
};

}  // namespace heddle::algorithms::kmeans
