// Adds cells up by bin: in a thread's registers, then in its block's shared memory, then in global memory.
#pragma once

#include "algorithms/cells/batch.cuh"
#include "algorithms/kmeans/passes/shapes.cuh"

namespace heddle::algorithms::kmeans {

using Long = unsigned long long;  // The type that CUDA's 64-bit atomics take.

/// Adds a number of several words to one whose words lie `stride` apart. Each carry is passed on by the thread that
/// caused it, so the total is exact in any order.
template <int count, class Word>
__device__ __forceinline__ void add_words(Word* words, uint32_t stride, const Word* addend) {
    Word carry = 0;
#pragma unroll
    for (int i = 0; i < count; ++i) {
        const Word part = addend[i] + carry;
        carry = part < carry ? 1 : 0;
        if (part != 0) {
            carry = atomicAdd(words + i * stride, part) + part < part ? 1 : 0;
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
    add_words<2>(reinterpret_cast<Long*>(tally.sum), 1, sum);
    add_words<3>(reinterpret_cast<Long*>(tally.squares), 1, squares);
    raise_to<Long>(reinterpret_cast<Long*>(&tally.highest), part.highest);
    raise_to<Long>(reinterpret_cast<Long*>(&tally.lowest_inverted), part.lowest_inverted);
}

/// Cells of one batch that follow each other into one bin. In a flat field, threads would else queue for its words.
struct Run {
    uint32_t bin = no_bin;
    uint32_t count = 0;
    Key sum = 0;
    uint64_t squares = 0;
    uint64_t squares_high = 0;
    Key highest = 0;
    Key lowest_inverted = 0;

    __device__ __forceinline__ void add(Key offset) {
        const uint64_t square = static_cast<uint64_t>(offset) * offset;
        ++count;
        sum += offset;
        squares += square;
        if constexpr (sizeof(Key) == 8) {
            squares_high += __umul64hi(offset, offset) + (squares < square ? 1 : 0);
        }
        highest = max(highest, offset);
        lowest_inverted = max(lowest_inverted, ~offset);
    }
};

template <int bytes>
struct AtomicWord {
    using Type = uint32_t;
};

template <>
struct AtomicWord<8> {
    using Type = Long;
};

/// Bins in shared memory. A slot belongs to the first bin that asks for it, and the others go to global memory.
class BinCache {
public:
    /// `slots` is a power of two. The whole block calls this, and waits for itself before it adds.
    __device__ __forceinline__ BinCache(void* memory, uint32_t slots, uint32_t bins, Tally* tallies)
        : slots_(slots),
          is_shared_(bins > slots),
          tallies_(tallies),
          ends_(static_cast<End*>(memory)),
          tags_(reinterpret_cast<uint32_t*>(ends_ + 2 * slots)) {
        for (uint32_t word = threadIdx.x; word < slots * Layout::bytes / 4; word += blockDim.x) {
            static_cast<uint32_t*>(memory)[word] = 0;
        }
    }

    __device__ __forceinline__ void add(const Run& run) {
        const uint32_t slot = run.bin & (slots_ - 1);
        const uint32_t tag = run.bin + 1;
        if (is_shared_ && *static_cast<volatile uint32_t*>(tags_ + slot) != tag) {
            if (const uint32_t owner = atomicCAS(tags_ + slot, 0U, tag); owner != 0 && owner != tag) {
                spill(tallies_, run);
                return;
            }
        }
        const uint32_t sum[3] = {low(run.sum), high(run.sum), 0};
        const uint32_t squares[5] = {low(run.squares), high(run.squares), low(run.squares_high), high(run.squares_high),
                                     0};
        atomicAdd(counts() + slot, run.count);
        add_words<Layout::sum_words>(sums() + slot, slots_, sum);
        add_words<Layout::square_words>(square_sums() + slot, slots_, squares);
        raise_to<End>(ends_ + slot, run.highest);
        raise_to<End>(ends_ + slots_ + slot, run.lowest_inverted);
    }

    /// The whole block calls this, once it has waited for itself.
    __device__ __forceinline__ void flush() {
        for (uint32_t slot = threadIdx.x; slot < slots_; slot += blockDim.x) {
            if (counts()[slot] == 0) {
                continue;
            }
            Tally part{counts()[slot], {}, {}, ends_[slot], widen_inverted(ends_[slots_ + slot])};
#pragma unroll
            for (uint32_t word = 0; word < Layout::sum_words; ++word) {
                part.sum[word / 2] |= static_cast<uint64_t>(sums()[word * slots_ + slot]) << (word % 2 * 32);
            }
#pragma unroll
            for (uint32_t word = 0; word < Layout::square_words; ++word) {
                part.squares[word / 2] |= static_cast<uint64_t>(square_sums()[word * slots_ + slot]) << (word % 2 * 32);
            }
            add_to_global(tallies_[is_shared_ ? tags_[slot] - 1 : slot], part);
        }
    }

private:
    using Layout = CachedBin<Key>;
    using End = AtomicWord<sizeof(Key)>::Type;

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

    __device__ __forceinline__ uint32_t* counts() const { return tags_ + slots_; }
    __device__ __forceinline__ uint32_t* sums() const { return counts() + slots_; }
    __device__ __forceinline__ uint32_t* square_sums() const { return sums() + Layout::sum_words * slots_; }

    uint32_t slots_;
    bool is_shared_;  ///< Whether two bins may ask for one slot.
    Tally* tallies_;
    End* ends_;  ///< The highest offsets, then the lowest inverted.
    uint32_t* tags_;
};

}  // namespace heddle::algorithms::kmeans
