// One read of the cells that labels them, gathers those in some windows, or does both.
#pragma once

#include "algorithms/kmeans/passes/striding.cuh"

namespace heddle::algorithms::kmeans {

__device__ __forceinline__ uint32_t lane() {
    return threadIdx.x % warp_threads;
}

/// A Labelling in shared memory.
class Thresholds {
public:
    /// The whole block calls this, and waits for itself before it labels.
    __device__ __forceinline__ void load(const Labelling& labelling) {
        for (uint32_t index = threadIdx.x; index < Labelling::capacity; index += blockDim.x) {
            keys_[index] = static_cast<Key>(labelling.thresholds[index]);
        }
        if (threadIdx.x == 0) {
            count_ = labelling.count;
            reversed_ = labelling.reversed;
        }
    }

    __device__ __forceinline__ uint32_t label_of(Key key) const {
        uint32_t below = 0;
        for (uint32_t step = (1U << (32 - __clz(count_))) / 2; step > 0; step /= 2) {
            below += keys_[below + step - 1] < key ? step : 0;
        }
        return reversed_ ? count_ - below : below;
    }

private:
    Key keys_[Labelling::capacity];
    uint32_t count_;
    bool reversed_;
};

/// What a key's slot tells of it: its label, or that it needs a closer look, as few do.
struct Verdict {
    static constexpr uint32_t no_label = 0xff;
    static constexpr uint32_t look_closer = 1U << 31;  ///< It may lie in a window, or `unlabelled` is set.
    static constexpr uint32_t unlabelled = 1U << 30;   ///< A threshold divides the slot.
    static constexpr uint32_t in_window = 1U << 29;    ///< All the slot is.

    static __device__ __forceinline__ uint32_t on(uint32_t slot, const Lookup& lookup, const Thresholds& thresholds) {
        const Key shifted = static_cast<Key>(lookup.base) + slot;
        const uint32_t label = thresholds.label_of(slot == 0 ? 0 : shifted << lookup.shift);
        const Key last = slot == Lookup::slots - 1 ? ~Key{0} : ((shifted + 1) << lookup.shift) - 1;
        const Entry entry = lookup.directory == nullptr ? Entry{0} : lookup.directory[slot];
        return label | (entry.bits != 0 ? look_closer : 0) | (entry.is_inside() ? in_window : 0) |
               (label != thresholds.label_of(last) ? look_closer | unlabelled : 0);
    }
};

template <class Label>
__device__ __forceinline__ void write_labels(const Batch& batch, const uint32_t (&verdicts)[Batch::size],
                                             uint64_t count, Label* labels) {
    const auto label = [&](int i) {
        return static_cast<Label>(sizeof(Label) > 1 && verdicts[i] == Verdict::no_label ? ~0U : verdicts[i] & 0xff);
    };
    if (batch.position(Batch::size - 1) < count && is_quad_aligned(labels)) {
#pragma unroll
        for (int i = 0; i < Batch::size; i += 4) {
            const Quad<Label> quad{{label(i), label(i + 1), label(i + 2), label(i + 3)}};
            *reinterpret_cast<Quad<Label>*>(labels + batch.position(i)) = quad;
        }
        return;
    }
#pragma unroll
    for (int i = 0; i < Batch::size; ++i) {
        if (batch.position(i) < count) {
            labels[batch.position(i)] = label(i);
        }
    }
}

__device__ __forceinline__ void write_label(const LabelView& labels, uint64_t position, uint32_t label) {
    if (labels.is_narrow) {
        static_cast<uint8_t*>(labels.values)[position] = static_cast<uint8_t>(label);
    } else {
        static_cast<uint32_t*>(labels.values)[position] = label;
    }
}

/// A warp's gathered cells. It reserves room for many at once, or the warps would queue for the counter.
class Basket {
public:
    struct Held {
        static constexpr uint32_t capacity = 4 * warp_threads;

        Cell cells[capacity];
        uint32_t positions[capacity];
    };

    __device__ __forceinline__ Basket(Held& held, const Gathering& into) : held_(held), into_(into) {}

    /// The whole warp calls this.
    __device__ __forceinline__ void add_if(bool is_wanted, Cell cell, uint32_t position) {
        const uint32_t adding = __ballot_sync(whole_warp, is_wanted);
        if (is_wanted) {
            const uint32_t at = count_ + __popc(adding & ((1U << lane()) - 1));
            held_.cells[at] = cell;
            held_.positions[at] = position;
        }
        count_ += __popc(adding);
        if (count_ > Held::capacity - warp_threads) {
            empty();
        }
    }

    /// The whole warp calls this.
    __device__ __forceinline__ void empty() {
        const Long reserved =
            lane() == 0 && count_ != 0 ? atomicAdd(reinterpret_cast<Long*>(into_.found), Long{count_}) : 0;
        const Long first = __shfl_sync(whole_warp, reserved, 0);
        __syncwarp();
#pragma unroll 1
        for (uint32_t index = lane(); index < count_ && first + index < into_.room; index += warp_threads) {
            static_cast<Cell*>(into_.cells)[first + index] = held_.cells[index];
            if (into_.positions != nullptr) {
                into_.positions[first + index] = held_.positions[index];
            }
        }
        __syncwarp();
        count_ = 0;
    }

private:
    Held& held_;
    const Gathering& into_;
    uint32_t count_ = 0;
};

/// The cells of a warp's batch that need a closer look, so that its threads can share them out.
struct Doubts {
    uint32_t count;
    uint16_t offsets[Batch::per_warp];  ///< From the warp's first cell.

    /// The whole warp calls this, each thread with a bit for each of its cells. Returns how many there are.
    __device__ __forceinline__ uint32_t collect(uint32_t doubtful) {
        __syncwarp();
        if (lane() == 0) {
            count = 0;
        }
        __syncwarp();
        uint32_t at = doubtful == 0 ? 0 : atomicAdd(&count, static_cast<uint32_t>(__popc(doubtful)));
        for (; doubtful != 0; doubtful &= doubtful - 1) {
            offsets[at++] = static_cast<uint16_t>(4 * lane() + Batch::offset(__ffs(doubtful) - 1));
        }
        __syncwarp();
        return count;
    }
};

__device__ __forceinline__ void sift(const Batch& batch, const CellView& view, const Lookup& lookup,
                                     const uint32_t* slot_verdicts, const Thresholds& thresholds,
                                     const LabelView& labels, Doubts& doubts, Basket& basket) {
    uint32_t verdicts[Batch::size];
    uint32_t doubtful = 0;
#pragma unroll
    for (int i = Batch::size - 1; i >= 0; --i) {
        const uint32_t verdict = slot_verdicts[lookup.slot_of(batch.key(i))];
        verdicts[i] = batch.is_valid(i, view.validity) ? verdict : Verdict::no_label;
        doubtful = (doubtful << 1) | (verdicts[i] / Verdict::look_closer);
    }
    if (labels.values != nullptr && labels.is_narrow) {
        write_labels(batch, verdicts, view.count, static_cast<uint8_t*>(labels.values));
    } else if (labels.values != nullptr) {
        write_labels(batch, verdicts, view.count, static_cast<uint32_t*>(labels.values));
    }
    if (!__any_sync(whole_warp, doubtful != 0)) {
        return;
    }
    // These are read again, since registers cannot be indexed.
    const uint32_t count = doubts.collect(doubtful);
#pragma unroll 1
    for (uint32_t at = lane(); at - lane() < count; at += warp_threads) {
        uint32_t position = 0;
        Cell cell = 0;
        bool is_wanted = false;
        if (at < count) {
            position = static_cast<uint32_t>(batch.first) - 4 * lane() + doubts.offsets[at];
            cell = static_cast<const Cell*>(view.values)[position];
            const uint32_t verdict = slot_verdicts[lookup.slot_of(key_of(cell))];
            if ((verdict & Verdict::unlabelled) != 0) {
                write_label(labels, position, thresholds.label_of(key_of(cell)));
            }
            is_wanted = (verdict & Verdict::in_window) != 0 ||
                        (lookup.directory != nullptr && lookup.find(key_of(cell)).bin != no_bin);
        }
        basket.add_if(is_wanted, cell, position);
    }
}

}  // namespace heddle::algorithms::kmeans
