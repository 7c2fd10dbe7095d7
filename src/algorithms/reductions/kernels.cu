// Each warp reduces one tile, and each block writes one part, which the host adds to the others.
#include "algorithms/cells/batch.cuh"
#include "algorithms/reductions/order.cuh"

using namespace heddle::algorithms;
using namespace heddle::algorithms::reductions;

constexpr int block_threads = block_tiles * warp_threads;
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

template <class Part>
__device__ __forceinline__ void write_block_part(const Part& tile, Part* parts) {
    __shared__ __align__(alignof(Part)) unsigned char storage[block_tiles * sizeof(Part)];
    Part* tiles = reinterpret_cast<Part*>(storage);
    if (threadIdx.x % warp_threads == 0) {
        tiles[threadIdx.x / warp_threads] = tile;
    }
    __syncthreads();
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = add_in_pairs(tiles, block_tiles);
    }
}

/// The product of two float32 is exact in float64, so there a fused multiply-add rounds as the CPU does.
__device__ __forceinline__ double add_product(double sum, double x, double y) {
    return sizeof(Cell) == sizeof(float) ? fma(x, y, sum) : __dadd_rn(sum, __dmul_rn(x, y));
}

extern "C" __global__ void __launch_bounds__(block_threads)
    dot(const Cell* __restrict__ x, const Cell* __restrict__ y, uint64_t count, double* parts) {
    const uint64_t tile_first = warp_in_grid() * tile_cells;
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
    write_block_part(fold_lanes(lanes), parts);
}

extern "C" __global__ void __launch_bounds__(block_threads) summarise(CellView view, Summary* parts) {
    double lanes[4] = {};
    uint32_t count = 0;
    Key least = ~Key{0};
    Key greatest = 0;
    for (uint32_t done = 0; done < tile_cells; done += Batch::per_warp) {
        const Batch batch(view, warp_in_grid() * tile_cells + done);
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
    write_block_part(Summary{fold_lanes(lanes), count, least, greatest}, parts);
}
