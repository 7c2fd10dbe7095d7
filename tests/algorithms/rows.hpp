// Made-up cells of several bands, and what plain loops make of them.
#pragma once

#include <cstdint>
#include <heddle/heddle.hpp>
#include <span>
#include <vector>

namespace heddle::testing {

struct RowsShape {
    std::uint32_t count;
    std::uint32_t bands;
    std::uint32_t k;
};

enum class Spread : std::uint8_t {
    blobs,
    far_from_zero,
    whole_numbers,    ///< Full of ties.
    many_magnitudes,  ///< With outliers, and values that no fast sum holds.
};

/// One cell in 37 is NaN or infinite in some band.
template <class Value>
std::vector<Value> made_rows(const RowsShape& shape, Spread spread, std::uint64_t seed = 1);

/// The first k rows that have data.
std::vector<double> first_rows(std::span<const double> rows, const RowsShape& shape);

std::vector<std::int32_t> plain_labels(std::span<const double> rows, std::span<const double> centres,
                                       std::span<const double> factors);

/// From sums with no rounding. `weights` may be empty.
std::vector<double> plain_means(std::span<const double> rows, std::span<const std::int32_t> labels, std::uint32_t k,
                                std::span<const double> weights = {});

/// Holds a fit's labels, counts, ranges and inertia against its centres.
void expect_consistent(const KMeansResult& fit, std::span<const double> rows, std::span<const double> weights = {});

/// In all that they report, to the bit.
void expect_same(const KMeansResult& fit, const KMeansResult& expected);

/// Fits every kind of spread on `queue` with each candidate, and holds the result against the CPU's.
void expect_the_cpus_fits(const Queue& queue, const RowsShape& shape);
/// The same for each option that brings other kernels into play, with the default candidates.
void expect_the_cpus_fits_with_options(const Queue& queue, const RowsShape& shape);

}  // namespace heddle::testing
