// What a fast, rounded pass may conclude. docs/kmeans.md proves the bound.
//
// A row is moved and scaled to z, and a centre to g. A centre's score is |g|^2 / 2 - z.g, so the nearest has the least.
// A pass states a `share` such that no score is wrong by more than share * (|z|^2 + |g|^2).
#pragma once

#include "algorithms/kmeans/bands/rules/distance.cuh"

namespace heddle::algorithms::kmeans::bands {

/// The score of a centre that only fills up a tile.
constexpr float worst_score = 1e38F;

struct Margin {
    float share;
    float floor;      ///< Covers underflow. It is infinite if the scores are of no use.
    float most_norm;  ///< Beyond this |z|^2, a score may overflow.

    /// What a centre's score starts from. Its own part of the error is taken off, so that a far centre widens no
    /// other's margin.
    HEDDLE_SHARED float constant_for(double centre_norm) const {
        return static_cast<float>(centre_norm * (0.5 - share));
    }

    /// A centre whose score is above this is farther than the one of the least score, `best`. Nothing is above NaN.
    HEDDLE_SHARED float threshold(float best, float row_norm, float best_norm) const {
        const float reach = (2 * share * (row_norm + best_norm)) + floor;
        return row_norm < most_norm ? best + reach : static_cast<float>(not_a_number());
    }
};

/// A margin that holds whichever centre is the best, and so needs no look-up.
struct WidestMargin {
    float twice_share;
    float floor;
    float most_norm;

    static HEDDLE_SHARED WidestMargin of(const Margin& margin, float greatest_norm) {
        return {2 * margin.share, (2 * margin.share * greatest_norm) + margin.floor, margin.most_norm};
    }

    HEDDLE_SHARED bool clears(float best, float second, float row_norm) const {
        const bool leads = second - best > (twice_share * row_norm) + floor;
        const bool is_moderate = row_norm < most_norm;
        return leads && is_moderate;
    }
};

/// Where z and g are measured from, and how they are scaled: one of each for each band.
struct FrameView {
    const double* origin;  ///< Values that the rows' type can hold.
    const double* gains;
    Margin margin;

    HEDDLE_SHARED double centre_in(uint32_t band, double value) const { return (value - origin[band]) * gains[band]; }
};

template <class Value>
HEDDLE_SHARED float row_in_frame(Value value, Value origin, Value gain) {
    return static_cast<float>((value - origin) * gain);
}

/// Writes -g through put(band, value), and gives |g|^2. A centre past the last is all zeros.
template <class Put>
HEDDLE_SHARED double place_centre(const CentresView& centres, const FrameView& frame, uint32_t centre, const Put& put) {
    double norm = 0;
    for (uint32_t band = 0; band < centres.bands; ++band) {
        const double value = centre < centres.count ? frame.centre_in(band, centres.row(centre)[band]) : 0;
        put(band, static_cast<float>(-value));
        norm += value * value;
    }
    return norm;
}

}  // namespace heddle::algorithms::kmeans::bands
