// How a key finds its bin, and what a bin adds up. The CPU's loops and the CUDA kernels both compile this file.
#pragma once

#include "algorithms/cells/rules.cuh"

namespace heddle::algorithms::kmeans {

/// A range of keys, cut into bins of 2^shift keys.
struct Window {
    uint64_t first;
    uint64_t span;  ///< The last key less the first.
    uint32_t shift;
    uint32_t first_bin;
};

constexpr uint32_t no_bin = UINT32_MAX;

template <class Key>
struct Hit {
    uint32_t bin;
    Key offset;  ///< From the bin's first key.
};

/// Finds a key among ascending windows.
struct Lookup {
    static constexpr uint32_t slots = 2048;
    static constexpr uint32_t max_windows = 1U << 15;

    const Window* windows;
    /// For each slot of 2^shift keys, the first window that touches it, and in the high half how many do. The two end
    /// slots also take every key beyond them.
    const uint32_t* directory;
    uint64_t base;
    uint32_t shift;

    template <class Key>
    HEDDLE_SHARED uint32_t slot_of(Key key) const {
        const Key slot = (key < static_cast<Key>(base) ? 0 : key - static_cast<Key>(base)) >> shift;
        return static_cast<uint32_t>(slot < slots ? slot : slots - 1);
    }

    template <class Key>
    HEDDLE_SHARED Hit<Key> find(Key key) const {
        const uint32_t entry = directory[slot_of(key)];
        uint32_t at = entry & 0xffffU;
        uint32_t count = entry >> 16;
        if (count == 0) {
            return {no_bin, 0};
        }
        while (count > 1) {
            const uint32_t half = count / 2;
            at += static_cast<Key>(windows[at + half].first) <= key ? half : 0;
            count -= half;
        }
        const Window& window = windows[at];
        const Key distance = key - static_cast<Key>(window.first);
        if (distance > static_cast<Key>(window.span)) {
            return {no_bin, 0};
        }
        const Key bin = distance >> window.shift;
        return {window.first_bin + static_cast<uint32_t>(bin), distance - (bin << window.shift)};
    }
};

// NOLINTBEGIN(modernize-avoid-c-arrays): device code has no std::array.
/// What a bin knows of its cells' offsets. All are integers, so the order of the cells is of no account. All zeros is
/// an empty bin.
struct alignas(64) Tally {
    uint64_t count;
    uint64_t sum[2];  ///< The low word first.
    uint64_t squares[3];
    uint64_t highest;
    uint64_t lowest_inverted;  ///< The complement of the lowest in 64 bits, so that it too grows from zero.
};
// NOLINTEND(modernize-avoid-c-arrays)

constexpr uint32_t sample_size = 1024;

/// Stands in the sample for a cell that is not valid. No finite value has this key.
constexpr uint64_t no_key = UINT64_MAX;

/// One cell from each of `sample_size` equal stretches, at a scrambled place so that no row length fools it.
template <class Cell>
HEDDLE_SHARED uint64_t sampled_key(const CellView& view, uint32_t index) {
    const uint64_t stretch = view.count / sample_size;
    const uint64_t scrambled = (index + uint64_t{1}) * (index + uint64_t{1}) * 0x9e3779b97f4a7c15U >> 16;
    const uint64_t at = stretch == 0 ? index : (index * view.count / sample_size) + (scrambled % stretch);
    if (at >= view.count || (view.mask != nullptr && view.mask[at] == 0)) {
        return no_key;
    }
    const auto key = key_of(static_cast<const Cell*>(view.values)[at]);
    return view.validity.admits(key) ? key : no_key;
}

/// A cell's label is how many of the thresholds lie below its key, counted from the other end if `reversed`.
struct Labelling {
    static constexpr uint32_t capacity = 256;

    uint64_t thresholds[capacity];  // NOLINT(modernize-avoid-c-arrays): all ones past `count`.
    uint32_t count;
    bool reversed;
};

}  // namespace heddle::algorithms::kmeans
