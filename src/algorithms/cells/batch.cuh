// How a warp reads cells. CELL is the cells' type.
#pragma once

#include "algorithms/cells/rules.cuh"

namespace heddle::algorithms {

using Cell = CELL;
using Key = KeyOf<Cell>;

constexpr int warp_threads = 32;
constexpr unsigned whole_warp = 0xffffffffU;

/// Four neighbours, which one instruction loads or stores.
template <class T>
struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) Quad {
    T at[4];
};

template <class T>
__device__ __forceinline__ bool is_quad_aligned(const T* address) {
    return reinterpret_cast<uint64_t>(address) % alignof(Quad<T>) == 0;
}

/// A thread's share of the 512 cells that its warp reads at once: four quads, all in flight before the first is used.
struct Batch {
    static constexpr int quads = 4;
    static constexpr int size = 4 * quads;
    static constexpr int row = 4 * warp_threads;
    static constexpr int per_warp = size * warp_threads;

    uint64_t first;
    Quad<Cell> cells[quads];
    uint32_t absent;  ///< A bit for each cell that is masked or past the end. The latter read as 0.

    __device__ __forceinline__ Batch(const CellView& view, uint64_t warp_first)
        : first(warp_first + 4 * (threadIdx.x % warp_threads)), absent(0) {
        const Cell* values = static_cast<const Cell*>(view.values);
        if (warp_first + per_warp <= view.count && is_quad_aligned(values) && is_quad_aligned(view.mask)) {
#pragma unroll
            for (int quad = 0; quad < quads; ++quad) {
                cells[quad] = *reinterpret_cast<const Quad<Cell>*>(values + position(4 * quad));
            }
            if (view.mask != nullptr) {
#pragma unroll
                for (int quad = 0; quad < quads; ++quad) {
                    const auto flags = *reinterpret_cast<const Quad<uint8_t>*>(view.mask + position(4 * quad));
#pragma unroll
                    for (int i = 0; i < 4; ++i) {
                        absent |= (flags.at[i] == 0 ? 1U : 0U) << (4 * quad + i);
                    }
                }
            }
            return;
        }
#pragma unroll
        for (int i = 0; i < size; ++i) {
            const bool inside = position(i) < view.count;
            cells[i / 4].at[i % 4] = inside ? values[position(i)] : Cell{0};
            absent |= (!inside || (view.mask != nullptr && view.mask[position(i)] == 0) ? 1U : 0U) << i;
        }
    }

    /// Moves the other quads up, since registers cannot be indexed by a loop's counter.
    __device__ __forceinline__ void drop_first_quad() {
#pragma unroll
        for (int quad = 1; quad < quads; ++quad) {
            cells[quad - 1] = cells[quad];
        }
        first += row;
        absent >>= 4;
    }

    static __device__ __forceinline__ uint32_t offset(uint32_t i) { return (i / 4) * row + i % 4; }
    __device__ __forceinline__ uint64_t position(uint32_t i) const { return first + offset(i); }
    __device__ __forceinline__ Cell cell(int i) const { return cells[i / 4].at[i % 4]; }
    __device__ __forceinline__ Key key(int i) const { return key_of(cell(i)); }
    __device__ __forceinline__ bool is_valid(int i, const Validity& validity) const {
        return ((absent & (1U << i)) == 0) & validity.admits(key(i));  // && would be a branch.
    }
};

}  // namespace heddle::algorithms
