// How cells are ordered and which are valid. The CPU's loops and the CUDA kernels both compile this file.
#pragma once

// NOLINTBEGIN(modernize-deprecated-headers): device code has only the C headers.
#include <stdint.h>
#include <string.h>
// NOLINTEND(modernize-deprecated-headers)

#ifdef __CUDACC__
#define HEDDLE_SHARED __device__ __forceinline__
#else
#define HEDDLE_SHARED inline
#endif

namespace heddle::algorithms {

template <class Cell>
struct KeyTraits {
    using Key = uint32_t;
};

template <>
struct KeyTraits<double> {
    using Key = uint64_t;
};

/// An unsigned integer with the order of the cell that it stands for. Neighbouring values have neighbouring keys.
template <class Cell>
using KeyOf = typename KeyTraits<Cell>::Key;

template <class Cell>
constexpr bool is_real = static_cast<Cell>(0.5) != 0;

template <class Cell>
constexpr KeyOf<Cell> key_of_zero = static_cast<Cell>(-1) < 0 ? KeyOf<Cell>{1} << (8 * sizeof(Cell) - 1) : 0;

/// Both zeros have one key. Infinities lie just outside the finite keys, and NaNs outside those.
template <class Cell>
HEDDLE_SHARED KeyOf<Cell> key_of(Cell cell) {
    using Key = KeyOf<Cell>;
    constexpr Key zero = key_of_zero<Cell>;
    if constexpr (is_real<Cell>) {
        Key bits = 0;
        memcpy(&bits, &cell, sizeof bits);
        // Written as an absolute value, it takes a GPU two instructions.
        return (bits >= zero ? Key{0} - bits : bits) | (~bits & zero);
    } else {
        return zero + static_cast<Key>(cell);
    }
}

template <class Cell>
HEDDLE_SHARED Cell cell_of(KeyOf<Cell> key) {
    using Key = KeyOf<Cell>;
    constexpr Key zero = key_of_zero<Cell>;
    if constexpr (is_real<Cell>) {
        const Key bits = key < zero ? Key{0} - key : key - zero;
        Cell cell = 0;
        memcpy(&cell, &bits, sizeof cell);
        return cell;
    } else {
        return static_cast<Cell>(key - zero);
    }
}

/// The keys that count.
struct Validity {
    uint64_t first_key;
    uint64_t span;  ///< The last key less the first.
    uint64_t nodata_key;
    bool has_nodata;

    template <class Key>
    HEDDLE_SHARED bool admits(Key key) const {
        const bool in_range = key - static_cast<Key>(first_key) <= static_cast<Key>(span);
        const Key from_nodata = (key ^ static_cast<Key>(nodata_key)) | static_cast<Key>(!has_nodata);
        // && would be a branch, and stop the vectoriser.
        return in_range & (from_nodata != 0);
    }
};

/// Cells in memory that the running device can read.
struct CellView {
    const void* values;
    const uint8_t* mask;  ///< May be null.
    uint64_t count;
    Validity validity;
};

}  // namespace heddle::algorithms
