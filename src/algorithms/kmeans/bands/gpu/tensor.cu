// Labels on tensor cores, for the macro BANDS. A first sweep over the centres settles most cells. A second, over the
// rest, finds each one's few possible centres, whose distances are then taken exactly.
#include "algorithms/kmeans/bands/gpu/mma.cuh"

using namespace heddle::algorithms;
using namespace heddle::algorithms::kmeans::bands;

namespace {

constexpr Slabs slabs = Slabs::of(BANDS);
constexpr uint32_t steps = slabs.steps;
constexpr uint32_t slab_count = slabs.count;
constexpr uint32_t padded_bands = slabs.bands();
/// A tile is in quarters of 16 centres. For each quarter and step, a lane has its bands of two centres, 8 apart.
constexpr uint32_t quarters = tensor_tile / 16;
constexpr uint32_t stage_size = quarters * steps * warp_lanes;
constexpr uint32_t rows_per_lane = 4;
constexpr uint32_t all_lanes = ~0U;
constexpr uint32_t blocks_per_unit = slab_count == 1 ? 2 : 1;

/// Within the block's.
__device__ __forceinline__ uint32_t own_row(uint32_t index) {
    return (threadIdx.x / warp_lanes * warp_lanes) + (threadIdx.x % warp_lanes / 4) + (8 * index);
}

/// Within a tile, of a lane's scores in the order that they come.
__device__ __forceinline__ uint32_t own_centre(uint32_t index) {
    return (index / 2 * 8) + (threadIdx.x % 4 * 2) + (index % 2);
}

/// The frame in the rows' type, with zeros past the last band.
struct NarrowFrame {
    Packed<Value, 4> origin[padded_bands / 4];
    Packed<Value, 4> gains[padded_bands / 4];
};

/// A lane's part of its warp's 32 rows.
struct HeldRows {
    uint32_t cells[rows_per_lane];
    uint32_t halves[steps][2][4];
    float norms[rows_per_lane];

    __device__ __forceinline__ void load(const Value* values, const NarrowFrame& frame, uint32_t slab,
                                         bool adds_norms) {
#pragma unroll
        for (uint32_t step = 0; step < steps; ++step) {
            const uint32_t band = (((slab * steps) + step) * tensor_step) + (threadIdx.x % 4 * 4);
            const Packed<Value, 4> origin = frame.origin[band / 4];
            const Packed<Value, 4> gains = frame.gains[band / 4];
#pragma unroll
            for (uint32_t row = 0; row < rows_per_lane; ++row) {
                const Value* start = values + (uint64_t{cells[row]} * BANDS) + band;
                Packed<Value, 4> four{};
                if constexpr (BANDS % 4 != 0) {
#pragma unroll
                    for (uint32_t index = 0; index < 4; ++index) {
                        four.values[index] = band + index < BANDS ? start[index] : 0;
                    }
                } else if (BANDS == padded_bands || band < BANDS) {
                    four = *reinterpret_cast<const Packed<Value, 4>*>(start);
                }
                float z[4];
#pragma unroll
                for (uint32_t index = 0; index < 4; ++index) {
                    z[index] = row_in_frame(four.values[index], origin.values[index], gains.values[index]);
                    norms[row] = adds_norms ? fmaf(z[index], z[index], norms[row]) : norms[row];
                }
                halves[step][row / 2][row % 2] = halves_of(z[0], z[1]);
                halves[step][row / 2][2 + (row % 2)] = halves_of(z[2], z[3]);
            }
        }
    }
};

__device__ __forceinline__ void start_stage(uint4* stage, const PlacedCentres& placed, uint32_t index) {
    const uint4* from = static_cast<const uint4*>(placed.tiles) + (uint64_t{index} * stage_size);
#pragma unroll
    for (uint32_t first = 0; first < stage_size; first += usual_threads) {
        if (const uint32_t at = first + threadIdx.x; stage_size % usual_threads == 0 || at < stage_size) {
            start_copy(stage + at, from + at);
        }
    }
}

template <class Work>
__device__ __forceinline__ void for_each_quarter(const Work& work) {
#pragma unroll
    for (uint32_t quarter = 0; quarter < quarters; ++quarter) {
        work(quarter);
    }
}

/// The whole block calls it. It calls see(tile, row, index, score) for each of a lane's scores, and then end(tile).
template <class See, class End>
__device__ __forceinline__ void sweep(HeldRows& rows, const Value* values, const PlacedCentres& placed,
                                      const NarrowFrame& frame, const See& see, const End& end) {
    __shared__ uint4 stages[2][stage_size];
    start_stage(stages[0], placed, 0);
    if constexpr (slab_count == 1) {
        rows.load(values, frame, 0, true);
    }
#pragma unroll 1
    for (uint32_t tile = 0; tile < placed.tile_count; ++tile) {
        float sums[quarters][2][2][4];
        const auto start = [&](uint32_t quarter) {
#pragma unroll
            for (uint32_t side = 0; side < 2; ++side) {
                const float2 constants = *reinterpret_cast<const float2*>(placed.constants + (tile * tensor_tile) +
                                                                          own_centre((4 * quarter) + (2 * side)));
#pragma unroll
                for (uint32_t index = 0; index < 8; ++index) {
                    sums[quarter][side][index / 4][index % 4] = index % 2 == 0 ? constants.x : constants.y;
                }
            }
        };
        const auto multiply = [&](uint32_t quarter, const uint4* stage) {
#pragma unroll
            for (uint32_t step = 0; step < steps; ++step) {
                const uint4 centres = stage[(((quarter * steps) + step) * warp_lanes) + (threadIdx.x % warp_lanes)];
#pragma unroll
                for (uint32_t half = 0; half < 2; ++half) {
                    add_products(sums[quarter][0][half], rows.halves[step][half], make_uint2(centres.x, centres.y));
                    add_products(sums[quarter][1][half], rows.halves[step][half], make_uint2(centres.z, centres.w));
                }
            }
        };
        const auto finish = [&](uint32_t quarter) {
#pragma unroll
            for (uint32_t index = 0; index < 16; ++index) {
                const uint32_t row = index / 4;
                const uint32_t side = index / 2 % 2;
                see(tile, row, (4 * quarter) + (index % 4), sums[quarter][side][row / 2][(row % 2 * 2) + (index % 2)]);
            }
        };
        const auto next_stage = [&](uint32_t slab) {
            const uint32_t index = (tile * slab_count) + slab;
            finish_copies();
            __syncthreads();
            if (index + 1 < placed.tile_count * slab_count) {
                start_stage(stages[(index + 1) % 2], placed, index + 1);
            }
            return stages[index % 2];
        };
        if constexpr (slab_count == 1) {
            const uint4* stage = next_stage(0);
            for_each_quarter([&](uint32_t quarter) {
                start(quarter);
                multiply(quarter, stage);
                finish(quarter);
            });
        } else {
            for_each_quarter(start);
#pragma unroll 1
            for (uint32_t slab = 0; slab < slab_count; ++slab) {
                rows.load(values, frame, slab, tile == 0);
                const uint4* stage = next_stage(slab);
                for_each_quarter([&](uint32_t quarter) { multiply(quarter, stage); });
            }
            for_each_quarter(finish);
        }
        end(tile);
    }
}

}  // namespace

/// A warp for each centre. `room` is for a NarrowFrame.
__global__ void place_for_tensors(const CentresView centres, const FrameView frame, const PlacedCentres placed,
                                  void* room) {
    const uint32_t thread = (blockIdx.x * blockDim.x) + threadIdx.x;
    for (uint32_t band = thread; band < padded_bands; band += gridDim.x * blockDim.x) {
        NarrowFrame& narrow = *static_cast<NarrowFrame*>(room);
        narrow.origin[band / 4].values[band % 4] = band < BANDS ? frame.origin[band] : 0;
        narrow.gains[band / 4].values[band % 4] = band < BANDS ? frame.gains[band] : 0;
    }
    const uint32_t centre = thread / warp_lanes;
    double norm = 0;
    for (uint32_t first = thread % warp_lanes * 4; first < padded_bands; first += 4 * warp_lanes) {
        float g[4];
#pragma unroll
        for (uint32_t index = 0; index < 4; ++index) {
            const uint32_t band = first + index;
            const double value =
                centre < centres.count && band < BANDS ? frame.centre_in(band, centres.row(centre)[band]) : 0;
            g[index] = static_cast<float>(-value);
            norm += value * value;
        }
        const uint32_t step = first / tensor_step;
        const uint64_t stage = (centre / tensor_tile * slab_count) + (step / steps);
        const uint32_t lane = (centre % 8 * 4) + (first / 4 % 4);
        const uint32_t within = (((centre % tensor_tile / 16 * steps) + (step % steps)) * warp_lanes) + lane;
        static_cast<uint2*>(placed.tiles)[(((stage * stage_size) + within) * 2) + (centre / 8 % 2)] =
            make_uint2(halves_of(g[0], g[1]), halves_of(g[2], g[3]));
    }
    for (uint32_t step = 1; step < warp_lanes; step *= 2) {
        norm += __shfl_xor_sync(all_lanes, norm, step);
    }
    if (thread % warp_lanes == 0) {
        placed.norms[centre] = static_cast<float>(norm);
        placed.constants[centre] = centre < centres.count ? frame.margin.constant_for(norm) : worst_score;
    }
}

/// A block for each `usual_threads` cells.
__global__ void __launch_bounds__(usual_threads, blocks_per_unit)
    label_on_tensors(const RowsView view, const PlacedCentres placed, const void* frame, const Margin margin,
                     const Marks marks, int32_t* labels, Doubt* doubts, uint32_t* doubt_count) {
    HeldRows rows;
    Podium podiums[rows_per_lane];
    float best_before[rows_per_lane];
    uint32_t best_tiles[rows_per_lane];
#pragma unroll
    for (uint32_t row = 0; row < rows_per_lane; ++row) {
        rows.cells[row] = min((blockIdx.x * usual_threads) + own_row(row), view.count - 1);
        rows.norms[row] = 0;
        best_before[row] = worst_score;
        best_tiles[row] = 0;
    }
    sweep(
        rows, static_cast<const Value*>(view.values), placed, *static_cast<const NarrowFrame*>(frame),
        [&](uint32_t, uint32_t row, uint32_t index, float score) {
            podiums[row].enter(Podium::marked(score, marks, index));
        },
        [&](uint32_t tile) {
#pragma unroll
            for (uint32_t row = 0; row < rows_per_lane; ++row) {
                best_tiles[row] = podiums[row].best < best_before[row] ? tile : best_tiles[row];
                best_before[row] = podiums[row].best;
            }
        });

    // Four lanes have shared each of four rows, and each now takes one whole.
    Podium podium;
    uint32_t label = 0;
    float norm = 0;
#pragma unroll
    for (uint32_t row = 0; row < rows_per_lane; ++row) {
        Podium joint = podiums[row];
        uint32_t best = (best_tiles[row] * tensor_tile) + own_centre(joint.mark_of_best(marks));
        float sum = rows.norms[row];
#pragma unroll
        for (uint32_t step = 1; step < 4; step *= 2) {
            const float other = __shfl_xor_sync(all_lanes, joint.best, step);
            const uint32_t its_centre = __shfl_xor_sync(all_lanes, best, step);
            joint.second = fminf(joint.second, __shfl_xor_sync(all_lanes, joint.second, step));
            best = other < joint.best ? its_centre : best;
            joint.enter(other);
            sum += __shfl_xor_sync(all_lanes, sum, step);
        }
        if (threadIdx.x % 4 == row) {
            podium = joint;
            label = best;
            norm = sum;
        }
    }
    if (const uint32_t cell = (blockIdx.x * usual_threads) + own_row(threadIdx.x % 4); cell < view.count) {
        const float threshold = margin.threshold(podium.best, norm, placed.norms[label]);
        labels[cell] = isnan(norm) ? no_label : static_cast<int32_t>(label);
        if (!isnan(norm) && !(podium.second > threshold)) {
            doubts[atomicAdd(doubt_count, 1)] = {cell, threshold};
        }
    }
}

__global__ void __launch_bounds__(usual_threads, blocks_per_unit)
    settle_doubts(const RowsView view, const PlacedCentres placed, const void* frame, const CentresView centres,
                  int32_t* labels, const Doubt* doubts, const uint32_t* doubt_count) {
    constexpr uint32_t room = 16;  // A cell with more rivals is held against every centre.
    __shared__ uint32_t rival_counts[usual_threads];
    __shared__ uint16_t rivals[usual_threads][room];
    const uint32_t count = *doubt_count;
    for (uint32_t first = blockIdx.x * usual_threads; first < count; first += gridDim.x * usual_threads) {
        __syncthreads();
        rival_counts[threadIdx.x] = 0;
        HeldRows rows;
        float thresholds[rows_per_lane];
#pragma unroll
        for (uint32_t row = 0; row < rows_per_lane; ++row) {
            const Doubt doubt = doubts[min(first + own_row(row), count - 1)];
            rows.cells[row] = doubt.cell;
            rows.norms[row] = 0;
            thresholds[row] = doubt.threshold;
        }
        uint32_t found[rows_per_lane] = {};
        sweep(
            rows, static_cast<const Value*>(view.values), placed, *static_cast<const NarrowFrame*>(frame),
            [&](uint32_t, uint32_t row, uint32_t index, float score) {
                found[row] |= score > thresholds[row] ? 0 : 1U << index;
            },
            [&](uint32_t tile) {
#pragma unroll
                for (uint32_t row = 0; row < rows_per_lane; ++row) {
                    for (; found[row] != 0; found[row] &= found[row] - 1) {
                        const uint32_t centre = (tile * tensor_tile) + own_centre(__ffs(found[row]) - 1);
                        if (centre < centres.count) {
                            if (const uint32_t at = atomicAdd(&rival_counts[own_row(row)], 1); at < room) {
                                rivals[own_row(row)][at] = centre;
                            }
                        }
                    }
                }
            });
        __syncthreads();

        for (uint32_t row = threadIdx.x / strands; row < min(usual_threads, count - first);
             row += usual_threads / strands) {
            const Doubt doubt = doubts[first + row];
            const Value* values = view.row<Value>(doubt.cell);
            const bool has_all = rival_counts[row] <= room;
            // Only a threshold that is no number can be that of an infinite value.
            const bool is_valid = !isnan(doubt.threshold) || has_data(values, BANDS);
            Nearest nearest;
            for (uint32_t index = 0; is_valid && index < (has_all ? rival_counts[row] : centres.count); ++index) {
                const uint32_t centre = has_all ? rivals[row][index] : index;
                nearest.consider(centre, distance_by_team(values, centres.row(centre), centres.factors, BANDS));
            }
            if (threadIdx.x % strands == 0) {
                labels[doubt.cell] = nearest.label;
            }
        }
    }
}
