// A warp reduces one tile at a time, and each block writes one part, which the host or a second kernel adds to others.
#include "algorithms/cells/batch.cuh"
#include "algorithms/reductions/order.cuh"

using namespace heddle::algorithms;
using namespace heddle::algorithms::reductions;

constexpr int block_threads = most_block_warps * warp_threads;
static_assert(Batch::row == tile_lanes, "A thread holds four neighbouring lanes of a tile.");

__device__ __forceinline__ double fold_lanes(double (&lanes)[4]) {
#pragma unroll
    for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
#pragma unroll
        for (double& lane : lanes) {
            lane += __shfl_xor_sync(whole_warp, lane, distance);
        }
    }
    return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
}

/// Writes the sum of of_tile(its first cell) over the block's tiles, which are a multiple of its warps.
template <class Part, class OfTile>
__device__ __forceinline__ void reduce_block(uint32_t block_tiles, Part* parts, const OfTile& of_tile) {
    __shared__ __align__(alignof(Part)) unsigned char storage[most_block_tiles * sizeof(Part)];
    Part* tiles = reinterpret_cast<Part*>(storage);
#pragma unroll 1
    for (uint32_t done = 0; done < block_tiles; done += blockDim.x / warp_threads) {
        const uint32_t tile = done + threadIdx.x / warp_threads;
        const Part part = of_tile((static_cast<uint64_t>(blockIdx.x) * block_tiles + tile) * tile_cells);
        if (threadIdx.x % warp_threads == 0) {
            tiles[tile] = part;
        }
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        // With a constant count the sum is unrolled.
        parts[blockIdx.x] =
            block_tiles == most_block_warps ? add_in_pairs(tiles, most_block_warps) : add_in_pairs(tiles, block_tiles);
    }
}

/// The product of two float32 is exact in float64, so there a fused multiply-add rounds as the CPU does.
__device__ __forceinline__ double add_product(double sum, double x, double y) {
    return sizeof(Cell) == sizeof(float) ? fma(x, y, sum) : __dadd_rn(sum, __dmul_rn(x, y));
}

__device__ __forceinline__ double dot_of_tile(const Cell* __restrict__ x, const Cell* __restrict__ y, uint64_t count,
                                              uint64_t tile_first) {
    const uint64_t first = tile_first + 4 * (threadIdx.x % warp_threads);
    double lanes[4] = {};
    if (tile_first + tile_cells <= count && is_quad_aligned(x) && is_quad_aligned(y)) {
#pragma unroll
        for (uint32_t row = 0; row < tile_rows; ++row) {
            const auto from_x = *reinterpret_cast<const Quad<Cell>*>(x + first + row * tile_lanes);
            const auto from_y = *reinterpret_cast<const Quad<Cell>*>(y + first + row * tile_lanes);
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                lanes[i] = add_product(lanes[i], from_x.at[i], from_y.at[i]);
            }
        }
    } else {
#pragma unroll 4
        for (uint32_t row = 0; row < tile_rows; ++row) {
#pragma unroll
            for (int i = 0; i < 4; ++i) {
                const uint64_t at = first + row * tile_lanes + i;
                lanes[i] = add_product(lanes[i], at < count ? x[at] : Cell{0}, at < count ? y[at] : Cell{0});
            }
        }
    }
    return fold_lanes(lanes);
}

extern "C" __global__ void __launch_bounds__(block_threads)
    dot(const Cell* __restrict__ x, const Cell* __restrict__ y, uint64_t count, uint32_t block_tiles, double* parts) {
    reduce_block(block_tiles, parts, [&](uint64_t first) { return dot_of_tile(x, y, count, first); });
}

__device__ __forceinline__ Summary summary_of_tile(const CellView& view, uint64_t tile_first) {
    double lanes[4] = {};
    uint32_t count = 0;
    Key least = ~Key{0};
    Key greatest = 0;
    for (uint32_t done = 0; done < tile_cells; done += Batch::per_warp) {
        const Batch batch(view, tile_first + done);
#pragma unroll
        for (int i = 0; i < Batch::size; ++i) {
            if (batch.is_valid(i, view.validity)) {
                lanes[i % 4] += static_cast<double>(batch.cell(i));
                ++count;
                least = min(least, batch.key(i));
                greatest = max(greatest, batch.key(i));
            }
        }
    }
#pragma unroll
    for (int distance = warp_threads / 2; distance > 0; distance /= 2) {
        count += __shfl_xor_sync(whole_warp, count, distance);
        least = min(least, __shfl_xor_sync(whole_warp, least, distance));
        greatest = max(greatest, __shfl_xor_sync(whole_warp, greatest, distance));
    }
    return {fold_lanes(lanes), count, least, greatest};
}

extern "C" __global__ void __launch_bounds__(block_threads)
    summarise(CellView view, uint32_t block_tiles, Summary* parts) {
    reduce_block(block_tiles, parts, [&](uint64_t first) { return summary_of_tile(view, first); });
}

/// Each block adds up a run of the parts in pairs.
template <class Part>
__device__ __forceinline__ void finish(const Part* parts, uint64_t count, Part* sums) {
    __shared__ __align__(alignof(Part)) unsigned char storage[finish_threads * sizeof(Part)];
    Part* run = reinterpret_cast<Part*>(storage);
    const uint64_t at = static_cast<uint64_t>(blockIdx.x) * finish_threads + threadIdx.x;
    run[threadIdx.x] = at < count ? parts[at] : Part{};
#pragma unroll 1
    for (uint32_t distance = 1; distance < finish_threads; distance *= 2) {
        __syncthreads();
        if ((threadIdx.x & (2 * distance - 1)) == 0) {
            run[threadIdx.x] = run[threadIdx.x] + run[threadIdx.x + distance];
        }
    }
    if (threadIdx.x == 0) {
        sums[blockIdx.x] = run[0];
    }
}

extern "C" __global__ void finish_dot(const double* parts, uint64_t count, double* sums) {
    finish(parts, count, sums);
}

extern "C" __global__ void finish_summary(const Summary* parts, uint64_t count, Summary* sums) {
    finish(parts, count, sums);
}
