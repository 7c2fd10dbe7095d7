// The order of a floating-point sum, which every device follows, so that all give the same bytes.
//
// 1. The data is cut into tiles of 16 rows of 128 lanes. Each lane adds up its column from the top, in float64.
// 2. A tile's lanes are folded in half until one is left: lane i gets lane i + 64, then i + 32, and so on.
// 3. Neighbouring tiles are added in pairs, then those sums in pairs, and so on.
//
// So a thread or block may take any aligned, power-of-two run of tiles.
#pragma once

#include "algorithms/cells/rules.cuh"

namespace heddle::algorithms::reductions {

constexpr uint32_t tile_lanes = 128;
constexpr uint32_t tile_rows = 16;
constexpr uint32_t tile_cells = tile_lanes * tile_rows;

/// A CUDA block's warps take a tile each, and then the next ones if the block has more.
constexpr uint32_t most_block_warps = 8;
constexpr uint32_t most_block_tiles = 64;
/// A block of the kernel that adds up parts has a thread for each.
constexpr uint32_t finish_threads = 256;

/// What sum, min, max and count need to know of some cells.
struct Summary {
    double sum = 0;
    uint64_t count = 0;
    uint64_t min_key = UINT64_MAX;
    uint64_t max_key = 0;
};

HEDDLE_SHARED Summary operator+(const Summary& left, const Summary& right) {
    return {left.sum + right.sum, left.count + right.count, left.min_key < right.min_key ? left.min_key : right.min_key,
            left.max_key > right.max_key ? left.max_key : right.max_key};
}

/// Step 3, in place.
template <class Part>
HEDDLE_SHARED Part add_in_pairs(Part* parts, uint64_t count) {
    for (; count > 1; count = (count + 1) / 2) {
        for (uint64_t pair = 0; pair < count / 2; ++pair) {
            parts[pair] = parts[2 * pair] + parts[2 * pair + 1];
        }
        if (count % 2 == 1) {
            parts[count / 2] = parts[count - 1];
        }
    }
    return count == 0 ? Part{} : parts[0];
}

}  // namespace heddle::algorithms::reductions
