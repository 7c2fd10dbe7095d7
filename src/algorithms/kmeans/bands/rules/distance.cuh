// The one distance that decides labels. The CPU's loops and the CUDA kernels compile every file of this folder, and
// neither may fuse a multiplication with an addition.
#pragma once

#include "algorithms/cells/bands.cuh"

namespace heddle::algorithms::kmeans::bands {

constexpr int32_t no_label = -1;

/// A row of float32 or float64 for each cell. A row with a value that is not finite is no-data.
struct RowsView {
    const void* values;
    const double* weights;  ///< May be null.
    uint32_t count;
    uint32_t bands;

    template <class Value>
    HEDDLE_SHARED const Value* row(uint32_t cell) const {
        return static_cast<const Value*>(values) + (uint64_t{cell} * bands);
    }
    HEDDLE_SHARED double weight(uint32_t cell) const { return weights == nullptr ? 1 : weights[cell]; }
};

struct CentresView {
    const double* values;
    const double* factors;
    uint32_t count;
    uint32_t bands;

    HEDDLE_SHARED const double* row(uint32_t centre) const { return values + (uint64_t{centre} * bands); }
};

template <class Value>
HEDDLE_SHARED bool is_finite(Value value) {
    return value * 0 == 0;
}

template <class Value>
HEDDLE_SHARED bool has_data(const Value* row, uint32_t bands) {
    Value zero = 0;
    for (uint32_t band = 0; band < bands; ++band) {
        zero += row[band] * 0;
    }
    return zero == 0;
}

HEDDLE_SHARED double square_of(double value, double centre, double factor) {
    const double difference = (value - centre) * factor;
    return difference * difference;
}

/// From so many bands on, every eighth is added into a sum of its own, and those sums are added in pairs.
constexpr uint32_t strands = 8;

/// Squared.
template <class Value>
HEDDLE_SHARED double distance(const Value* row, const double* centre, const double* factors, uint32_t bands) {
    if (bands < strands) {
        double sum = 0;
        for (uint32_t band = 0; band < bands; ++band) {
            sum += square_of(row[band], centre[band], factors[band]);
        }
        return sum;
    }
    double sums[strands] = {};
    uint32_t first = 0;
    for (; first + strands <= bands; first += strands) {
        // Left whole, this loop becomes one step on vectors.
#ifndef __CUDACC__
#pragma GCC unroll 1
#endif
        for (uint32_t strand = 0; strand < strands; ++strand) {
            const uint64_t band = uint64_t{first} + strand;
            sums[strand] += square_of(row[band], centre[band], factors[band]);
        }
    }
    for (uint32_t strand = 0; strand < strands; ++strand) {
        if (const uint32_t band = first + strand; band < bands) {
            sums[strand] += square_of(row[band], centre[band], factors[band]);
        }
    }
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) + ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

/// Keeps the nearest of the centres that it is shown, in any order.
struct Nearest {
    double distance = 0;
    int32_t label = no_label;

    HEDDLE_SHARED void consider(int32_t centre, double its_distance) {
        if (label == no_label || its_distance < distance || (its_distance == distance && centre < label)) {
            distance = its_distance;
            label = centre;
        }
    }
};

/// Looks at the centres for which may_win(centre) holds.
template <class Value, class MayWin>
HEDDLE_SHARED int32_t exact_label(const Value* row, const CentresView& centres, const MayWin& may_win) {
    if (!has_data(row, centres.bands)) {
        return no_label;
    }
    Nearest nearest;
#ifdef __CUDACC__
#pragma unroll 1
#endif
    for (uint32_t centre = 0; centre < centres.count; ++centre) {
        if (may_win(centre)) {
            nearest.consider(static_cast<int32_t>(centre),
                             distance(row, centres.row(centre), centres.factors, centres.bands));
        }
    }
    return nearest.label;
}

}  // namespace heddle::algorithms::kmeans::bands
