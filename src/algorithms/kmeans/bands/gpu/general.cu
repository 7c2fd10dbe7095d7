// The kernels that suit any number of bands and centres.
#include "algorithms/kmeans/bands/gpu/device.cuh"
#include "algorithms/kmeans/bands/gpu/drawing.cuh"
#include "algorithms/kmeans/bands/gpu/folding.cuh"

using namespace heddle::algorithms;
using namespace heddle::algorithms::kmeans::bands;

// NVRTC takes a generic lambda for a host function.
struct Reader {
    const BandView& band;
    uint64_t cell;

    template <class Cell>
    __device__ double operator()(Cell) const {
        return band.at<Cell>(cell);
    }
};

/// Each of these has a thread for each thing that it writes.
__global__ void pack(const BandView* views, uint32_t bands, uint32_t count, Value* rows) {
    if (const uint64_t index = (uint64_t{blockIdx.x} * blockDim.x) + threadIdx.x; index < uint64_t{count} * bands) {
        const BandView& band = views[index % bands];
        rows[index] = with_stored(band.type, Reader{band, index / bands});
    }
}

__global__ void narrow_labels(const int32_t* labels, uint32_t count, uint8_t* narrow) {
    if (const uint32_t cell = (blockIdx.x * blockDim.x) + threadIdx.x; cell < count) {
        narrow[cell] = static_cast<uint8_t>(labels[cell]);
    }
}

__global__ void find_means(const TableView table, uint32_t clusters, uint32_t bands, double* means) {
    if (const uint32_t index = (blockIdx.x * blockDim.x) + threadIdx.x; index < clusters * bands) {
        means[index] = mean_of(table, index / bands, index % bands, bands);
    }
}

__global__ void place_plainly(const CentresView centres, const FrameView frame, const PlacedCentres placed) {
    if (const uint32_t centre = (blockIdx.x * blockDim.x) + threadIdx.x; centre < placed.tile_count * plain_tile) {
        float* first = static_cast<float*>(placed.tiles) + (centre / plain_tile * plain_tile * centres.bands);
        const double norm = place_centre(centres, frame, centre, [&](uint32_t band, float value) {
            first[(band * plain_tile) + (centre % plain_tile)] = value;
        });
        placed.norms[centre] = static_cast<float>(norm);
        placed.constants[centre] = centre < centres.count ? frame.margin.constant_for(norm) : worst_score;
    }
}

__global__ void label_plainly(const RowsView rows, const PlacedCentres placed, const FrameView frame,
                              const CentresView centres, int32_t* labels) {
    const uint32_t cell = (blockIdx.x * blockDim.x) + threadIdx.x;
    if (cell >= rows.count) {
        return;
    }
    using Tile = Packed<float, plain_tile>;
    const Value* row = rows.row<Value>(cell);
    const Tile* values = static_cast<const Tile*>(placed.tiles);
    Podium podium;
    uint32_t best = 0;
    float norm = 0;
    for (uint32_t tile = 0; tile < placed.tile_count; ++tile) {
        Tile scores = reinterpret_cast<const Tile*>(placed.constants)[tile];
        norm = 0;
        for (uint32_t band = 0; band < rows.bands; ++band) {
            const float z = row_in_frame<Value>(row[band], frame.origin[band], frame.gains[band]);
            const Tile g = *values++;
            norm = fmaf(z, z, norm);
#pragma unroll
            for (uint32_t centre = 0; centre < plain_tile; ++centre) {
                scores.values[centre] = fmaf(z, g.values[centre], scores.values[centre]);
            }
        }
#pragma unroll
        for (uint32_t centre = 0; centre < plain_tile; ++centre) {
            best = scores.values[centre] < podium.best ? (tile * plain_tile) + centre : best;
            podium.enter(scores.values[centre]);
        }
    }
    const bool is_sure = podium.second > frame.margin.threshold(podium.best, norm, placed.norms[best]);
    labels[cell] = is_sure ? static_cast<int32_t>(best) : exact_label_of(row, centres);
}

template <uint32_t Group>
__device__ __forceinline__ void add_rows(const RowsView& rows, const int32_t* labels, const Slicing& slicing,
                                         const TableView& table) {
    add_terms<float, Group>(rows, labels, slicing, table, [&](uint32_t cell, uint32_t column, int32_t) {
        return *reinterpret_cast<const Packed<float, Group>*>(rows.row<float>(cell) + column);
    });
}

__global__ void __launch_bounds__(folding_threads)
    add_float32_terms(const RowsView rows, const int32_t* labels, const Slicing slicing, const TableView table) {
    add_rows<1>(rows, labels, slicing, table);
}

__global__ void __launch_bounds__(folding_threads)
    add_float32_groups(const RowsView rows, const int32_t* labels, const Slicing slicing, const TableView table) {
    add_rows<wide_group>(rows, labels, slicing, table);
}

/// With `centres`, the squared differences from them.
__global__ void __launch_bounds__(folding_threads)
    add_float64_terms(const RowsView rows, const int32_t* labels, const Slicing slicing, const TableView table,
                      const double* centres) {
    add_terms<double, 1>(rows, labels, slicing, table, [&](uint32_t cell, uint32_t column, int32_t label) {
        const double* centre = centres == nullptr ? nullptr : centres + (max(label, 0) * uint64_t{rows.bands});
        return Packed<double, 1>{term_of<Value>(rows, cell, column, centre)};
    });
}

/// `valid`, which may be null, is raised by the cells that have a label.
__global__ void __launch_bounds__(folding_threads)
    find_extremes(const RowsView rows, const int32_t* labels, const Slicing slicing, uint32_t columns, uint64_t* peaks,
                  int64_t* valid) {
    raise_extremes(rows, labels, slicing, columns, peaks, valid);
}

__global__ void update_nearest(const RowsView rows, const CentresView centres, const CatchingUp step,
                               const int32_t* labels, double* nearest) {
    for_each_cell_by_teams(rows, [&](uint32_t cell, bool leads, const TeamRow& row) {
        // Only the leader may read what it is about to write.
        const double before = step.update == Update::with_centre && leads ? nearest[cell] : 0;
        const double after =
            nearest_after(step, centres, row.values, step.update == Update::from_label ? labels[cell] : 0, &before,
                          [&](const double* centre) { return row.distance_to(centre, centres.factors); });
        if (leads) {
            nearest[cell] = after;
        }
    });
}

/// The grid's second dimension is the candidate.
__global__ void add_potentials(const RowsView rows, const CentresView candidates, const double* nearest,
                               double units_per_mass, int64_t* sums) {
    int64_t sum = 0;
    for_each_cell_by_teams(rows, [&](uint32_t cell, bool leads, const TeamRow& row) {
        const double to_candidate = row.distance_to(candidates.row(blockIdx.y), candidates.factors);
        sum += leads ? potential_of(nearest[cell], to_candidate, rows.weight(cell), units_per_mass) : 0;
    });
    sum = joined_in_block(sum, [](int64_t one, int64_t other) { return one + other; });
    if (threadIdx.x == 0) {
        add_to(sums + blockIdx.y, sum);
    }
}

/// The grid's second dimension is the race. Each block writes its leader.
__global__ void run_races(const RowsView rows, uint64_t first_cell, const Races races, const double* nearest,
                          Leader* leaders, uint64_t* greatest_mass) {
    Leader leader = Leader::none();
    double greatest = 0;
    for (uint32_t cell = (blockIdx.x * blockDim.x) + threadIdx.x; cell < rows.count; cell += gridDim.x * blockDim.x) {
        races.enter(leader, blockIdx.y, first_cell + cell, nearest[cell], rows.weight(cell));
        greatest = fmax(greatest, nearest[cell] * rows.weight(cell));
    }
    leader = joined_in_block(leader, [](Leader one, Leader other) { return one.is_beaten_by(other) ? other : one; });
    greatest = joined_in_block(greatest, [](double one, double other) { return fmax(one, other); });
    if (threadIdx.x == 0) {
        leaders[(blockIdx.y * gridDim.x) + blockIdx.x] = leader;
        raise_to(greatest_mass, key_of(greatest));
    }
}
