// Picks a cell with a chance in proportion to its mass, by a race that any chunk can run by itself: each cell gets an
// exponential waiting time from a hash, divided by its mass, and the least wins.
#pragma once

#include "algorithms/kmeans/bands/rules/distance.cuh"

namespace heddle::algorithms::kmeans::bands {

constexpr uint64_t no_cell = UINT64_MAX;

HEDDLE_SHARED uint64_t mixed(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

HEDDLE_SHARED uint64_t hash_of(uint64_t seed, uint64_t index) {
    return mixed(mixed(seed) + ((index + 1) * 0x9e3779b97f4a7c15U));
}

/// Of a number between 0 and 1. Each device's own logarithm rounds in its own way.
HEDDLE_SHARED double minus_log(double value) {
    const uint64_t bits = same_bits<uint64_t>(value);
    // Scaled by a power of two to lie between the roots of a half and of two, where the series is short.
    const int64_t exponent = static_cast<int64_t>(bits - 0x3fe6a09e667f3bcdU) >> 52;
    const double scaled = same_bits<double>(bits - (static_cast<uint64_t>(exponent) << 52));
    const double ratio = (scaled - 1) / (scaled + 1);
    const double square = ratio * ratio;
    const double series =
        1 + (square * ((1.0 / 3) + (square * (0.2 + (square * ((1.0 / 7) + (square * ((1.0 / 9) + (square / 11)))))))));
    return (-0.6931471805599453 * static_cast<double>(exponent)) - (2 * ratio * series);
}

/// The leader of a race. The lowest cell wins a tie.
struct Leader {
    double time;
    uint64_t cell;

    static HEDDLE_SHARED Leader none() { return {0, no_cell}; }

    HEDDLE_SHARED bool is_beaten_by(const Leader& other) const {
        return other.cell != no_cell &&
               (cell == no_cell || other.time < time || (other.time == time && other.cell < cell));
    }
};

struct Races {
    uint64_t seed;
    uint32_t count;
    uint32_t takes_farthest;  ///< If so, there is one, which chance and weights have no part in.

    /// `cell` counts in the whole data. `nearest` is its distance from the nearest centre.
    HEDDLE_SHARED void enter(Leader& leader, uint32_t race, uint64_t cell, double nearest, double weight) const {
        const double mass = weight * nearest;
        if (!(mass > 0)) {
            return;
        }
        Leader entrant{-nearest, cell};
        if (takes_farthest == 0) {
            const double uniform = (static_cast<double>(hash_of(hash_of(seed, race), cell) >> 12) + 0.5) * 0x1p-52;
            // The logarithm is at least this, which spares nearly every cell the rest.
            if (leader.cell != no_cell && (1 - uniform) * 0.99 > leader.time * mass) {
                return;
            }
            entrant.time = minus_log(uniform) / mass;
        }
        if (leader.is_beaten_by(entrant)) {
            leader = entrant;
        }
    }
};

/// How each cell's distance from its nearest centre is brought up to date.
enum class Update : int32_t {
    none,
    no_centres,  ///< Every cell with data counts alike.
    from_label,
    with_centre,  ///< One centre is new.
};

struct CatchingUp {
    Update update;
    uint32_t centre;
};

/// No-data has 0, and so is never drawn. `label` and `before` are read only where the update needs them.
template <class Value, class Distance>
HEDDLE_SHARED double nearest_after(const CatchingUp& step, const CentresView& centres, const Value* row, int32_t label,
                                   const double* before, const Distance& distance_to) {
    if (step.update == Update::no_centres) {
        return has_data(row, centres.bands) ? 1 : 0;
    }
    if (step.update == Update::from_label) {
        return label == no_label ? 0 : distance_to(centres.row(label));
    }
    const double to_new = distance_to(centres.row(step.centre));
    return to_new < *before ? to_new : *before;
}

/// What a cell would add to the inertia if a centre lay at `distance` from it, in whole units.
HEDDLE_SHARED int64_t potential_of(double nearest, double distance, double weight, double units_per_mass) {
    return nearest > 0 ? static_cast<int64_t>(weight * (distance < nearest ? distance : nearest) * units_per_mass) : 0;
}

}  // namespace heddle::algorithms::kmeans::bands
