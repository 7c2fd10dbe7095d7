// How a key finds its bin, and what a bin adds up. The CPU's loops and the CUDA kernels both compile this file.
#pragma once

#include "algorithms/cells/rules.cuh"

namespace heddle::algorithms::kmeans {

/// A range of keys, cut into bins at the multiples of 2^shift.
struct Window {
    uint64_t first;
    uint64_t last;
    uint32_t shift;
    uint32_t first_bin;
};

constexpr uint32_t no_bin = UINT32_MAX;
constexpr uint32_t bins_per_group = 32;

template <class Key>
struct Hit {
    uint32_t bin;
    Key offset;  ///< From the multiple of 2^shift at which the bin starts.
};

/// What a directory knows of one slot's keys. Most slots lie inside one window or outside all, and need no search.
struct Entry {
    static constexpr uint32_t inside_flag = 1U << 31;
    static constexpr uint32_t bin_mask = (1U << 25) - 1;

    /// Inside a window: the flag, what to add to a shifted key to get its bin, and 6 bits of shift. Otherwise how many
    /// windows touch the slot, and in the low half the first of them.
    uint32_t bits;

    static HEDDLE_SHARED Entry inside(const Window& window) {
        const uint32_t bias = window.first_bin - static_cast<uint32_t>(window.first >> window.shift);
        return {inside_flag | (bias << 6) | window.shift};
    }

    HEDDLE_SHARED bool is_inside() const { return (bits & inside_flag) != 0; }
    HEDDLE_SHARED bool needs_search() const { return static_cast<int32_t>(bits) > 0; }
    HEDDLE_SHARED uint32_t first_window() const { return bits & 0xffffU; }
    HEDDLE_SHARED uint32_t window_count() const { return bits >> 16; }

    template <class Key>
    HEDDLE_SHARED uint32_t shift() const {
        return bits % (8 * sizeof(Key));
    }

    template <class Key>
    HEDDLE_SHARED Hit<Key> hit(Key key) const {
        const uint32_t bin = ((bits >> 6) + static_cast<uint32_t>(key >> shift<Key>())) & bin_mask;
        return {bin, key & ~(~Key{0} << shift<Key>())};
    }
};

/// Finds a key among ascending windows.
struct Lookup {
    static constexpr uint32_t slots = 2048;
    static constexpr uint32_t max_windows = (1U << 15) - 1;

    const Window* windows;
    /// One for each slot of 2^shift keys. The two end slots also take every key beyond them.
    const Entry* directory;
    uint64_t base;  ///< The first slot's keys, shifted.
    uint32_t shift;

    template <class Key>
    HEDDLE_SHARED uint32_t slot_of(Key key) const {
        const auto least = static_cast<Key>(base);
        const Key shifted = key >> shift;
        const Key slot = (shifted < least ? least : shifted) - least;
        return static_cast<uint32_t>(slot < slots - 1 ? slot : slots - 1);
    }

    template <class Key>
    HEDDLE_SHARED Hit<Key> find(Key key) const {
        Entry entry = directory[slot_of(key)];
        if (entry.needs_search()) {
            entry = search(windows + entry.first_window(), entry.window_count(), key);
        }
        return entry.is_inside() ? entry.hit(key) : Hit<Key>{no_bin, 0};
    }

    template <class Key>
    static HEDDLE_SHARED Entry search(const Window* window, uint32_t count, Key key) {
        while (count > 1) {
            const uint32_t half = count / 2;
            window += static_cast<Key>(window[half].first) <= key ? half : 0;
            count -= half;
        }
        const bool is_hit = static_cast<Key>(window->first) <= key && key <= static_cast<Key>(window->last);
        return is_hit ? Entry::inside(*window) : Entry{0};
    }
};

/// What a bin knows of its cells' offsets. All are integers, so the order of the cells is of no account. All zeros is
/// an empty bin.
struct alignas(64) Tally {
    uint64_t count;
    uint64_t sum[2];      ///< The low word first.
    uint64_t squares[3];  ///< May be those of other bins of its window: only their total is wanted.
    uint64_t highest;
    uint64_t lowest_inverted;  ///< The complement of the lowest in 64 bits, so that it too grows from zero.
};

constexpr uint32_t sample_size = 1024;

/// Stands in the sample for a cell that is not valid. No finite value has this key.
constexpr uint64_t no_key = UINT64_MAX;

/// One cell from each of `sample_size` equal stretches, at a scrambled place so that no row length fools it.
HEDDLE_SHARED uint64_t sampled_cell(uint64_t count, uint32_t index) {
    const uint64_t stretch = count / sample_size;
    const uint64_t scrambled = (index + uint64_t{1}) * (index + uint64_t{1}) * 0x9e3779b97f4a7c15U >> 16;
    return stretch == 0 ? index : (index * count / sample_size) + (scrambled % stretch);
}

template <class Cell>
HEDDLE_SHARED uint64_t sampled_key(const CellView& view, uint32_t index) {
    const uint64_t at = sampled_cell(view.count, index);
    if (at >= view.count || (view.mask != nullptr && view.mask[at] == 0)) {
        return no_key;
    }
    const auto key = key_of(static_cast<const Cell*>(view.values)[at]);
    return view.validity.admits(key) ? key : no_key;
}

/// A cell's label is how many of the thresholds lie below its key, counted from the other end if `reversed`.
struct Labelling {
    static constexpr uint32_t capacity = 256;

    uint64_t thresholds[capacity];  ///< All ones past `count`.
    uint32_t count;
    bool reversed;
};

}  // namespace heddle::algorithms::kmeans
