// What is known of a column's values beside their sum. Each is a number that only grows, from zero.
#pragma once

#include "algorithms/kmeans/bands/rules/distance.cuh"

namespace heddle::algorithms::kmeans::bands {

/// A cluster has a row of columns for each.
enum Extreme : uint8_t {
    greatest_key,
    least_key_inverted,
    fineness,  ///< `coarsest_exponent` less the exponent of the lowest bit that any value has set.
    extreme_count
};

constexpr int32_t coarsest_exponent = 1024;

HEDDLE_SHARED uint64_t fineness_of(double value) {
    const auto bits = same_bits<uint64_t>(value);
    const auto field = static_cast<int32_t>((bits >> 52) & 0x7ff);
    const uint64_t mantissa = (bits & ((uint64_t{1} << 52) - 1)) | (field == 0 ? 0 : uint64_t{1} << 52);
#ifdef __CUDACC__
    const int32_t zeros = __ffsll(static_cast<long long>(mantissa)) - 1;
#else
    const int32_t zeros = __builtin_ffsll(static_cast<long long>(mantissa)) - 1;
#endif
    return mantissa == 0 ? 0 : static_cast<uint64_t>(coarsest_exponent - ((field == 0 ? 1 : field) - 1075 + zeros));
}

/// Calls raise(extreme, number) for each.
template <class Raise>
HEDDLE_SHARED void note_extremes(double value, const Raise& raise) {
    const uint64_t key = key_of(value);
    raise(greatest_key, key);
    raise(least_key_inverted, ~key);
    raise(fineness, fineness_of(value));
}

}  // namespace heddle::algorithms::kmeans::bands
