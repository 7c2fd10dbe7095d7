// What is known of a column's values beside their sum. Each is a number that only grows, from zero.
#pragma once

#include "algorithms/kmeans/bands/rules/distance.cuh"

namespace heddle::algorithms::kmeans::bands {

/// A cluster has a row of columns for each.
enum Extreme : uint8_t {
    greatest_key,
    least_key_inverted,
    least_bit_inverted,  ///< Of the bits of a double: the lowest power of two that any value has set.
    extreme_count
};

HEDDLE_SHARED uint64_t lowest_bit_inverted(double value) {
    const uint64_t bits = same_bits<uint64_t>(value) << 1 >> 1;
    const uint64_t higher = bits << 12 == 0 ? 0 : bits & (bits - 1);
    const uint64_t lowest = same_bits<uint64_t>(same_bits<double>(bits) - same_bits<double>(higher));
    return bits == 0 ? 0 : ~lowest;
}

/// Calls raise(extreme, number) for each.
template <class Raise>
HEDDLE_SHARED void note_extremes(double value, const Raise& raise) {
    const uint64_t key = key_of(value);
    raise(greatest_key, key);
    raise(least_key_inverted, ~key);
    raise(least_bit_inverted, lowest_bit_inverted(value));
}

}  // namespace heddle::algorithms::kmeans::bands
