#include "algorithms/kmeans/bands/survey.hpp"

#include <algorithm>
#include <cmath>

#include "algorithms/kmeans/bands/rules/extremes.cuh"
#include "core/error.hpp"

namespace heddle::algorithms::kmeans::bands {
namespace {

constexpr double greatest_magnitude = 1e60;

/// Every term is under 2^top either way, and a multiple of 2^bottom.
struct Bits {
    std::int32_t top = 0;
    std::int32_t bottom = 0;

    Bits times(const Bits& other) const { return {top + other.top, bottom + other.bottom}; }
};

std::int32_t exponent_above(double magnitude) {
    return magnitude == 0 ? 0 : std::ilogb(magnitude) + 1;
}

double least_in(std::span<const std::uint64_t> peaks, std::size_t columns, std::size_t column) {
    return cell_of<double>(~peaks[(least_key_inverted * columns) + column]);
}

double greatest_in(std::span<const std::uint64_t> peaks, std::size_t columns, std::size_t column) {
    return cell_of<double>(peaks[(greatest_key * columns) + column]);
}

Bits bits_in(std::span<const std::uint64_t> peaks, std::uint32_t columns, std::uint32_t column) {
    const std::int32_t top =
        exponent_above(std::max(-least_in(peaks, columns, column), greatest_in(peaks, columns, column)));
    const std::uint64_t inverted = peaks[(least_bit_inverted * columns) + column];
    return {top, inverted == 0 ? top : std::ilogb(same_bits<double>(~inverted))};
}

Grid grid_for(std::span<const Bits> columns, bool could_be_float32) {
    // Float32's rounders must be normal numbers.
    const auto is_ordinary = [](const Bits& bits) { return bits.top >= -80 && bits.top <= 100; };
    Grid grid{.has_float32_terms = could_be_float32 && std::ranges::all_of(columns, is_ordinary)};
    grid.places = grid.has_float32_terms ? busy_places<float> : busy_places<double>;
    constexpr std::int32_t lowest = -1074;
    for (const Bits& bits : columns) {
        const std::int32_t span = std::max(bits.top + 1 - std::max(bits.bottom, lowest), 0);
        grid.places = std::max(grid.places, static_cast<std::uint32_t>(divide_up(span, digit_bits)));
    }
    for (const Bits& bits : columns) {
        const auto below_first = static_cast<std::int32_t>(grid.places - 1) * digit_bits;
        grid.exponents.push_back(std::max(bits.top + 1 - digit_bits, lowest + below_first));
    }
    return grid;
}

void check_weights(double least, double greatest) {
    if (const bool are_in_range = least >= 0 && greatest <= greatest_magnitude; !are_in_range) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "kmeans needs a weight from 0 to {} for each cell that has data, but got {}. To leave a cell out, "
                   "give it 0.",
                   greatest_magnitude,
                   least < 0 ? fmt::to_string(least)
                             : (std::isfinite(greatest) ? fmt::to_string(greatest) : "one that is not finite"));
    }
    if (greatest == 0) {
        core::fail(HEDDLE_ERROR_NO_DATA,
                   "kmeans needs a cell with data and a weight above 0, but every weight is zero.");
    }
}

}  // namespace

Ranges Ranges::in(std::span<const std::uint64_t> peaks, const Form& form) {
    Ranges ranges;
    for (; !peaks.empty(); peaks = peaks.subspan(std::size_t{extreme_count} * form.columns())) {
        for (std::uint32_t band = 0; band < form.bands; ++band) {
            ranges.least.push_back(least_in(peaks, form.columns(), band));
            ranges.greatest.push_back(greatest_in(peaks, form.columns(), band));
        }
    }
    return ranges;
}

void check_magnitude(double value, const char* what) {
    if (std::abs(value) > greatest_magnitude) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "kmeans needs {} within {} of zero, but got {}. If that marks no-data, say so; else scale the data.",
                   what, greatest_magnitude, value);
    }
}

Survey survey(Data& data, std::uint32_t k) {
    Pass pass = data.new_pass(Question::survey);
    const Form& form = pass.form;
    pass.most_centres = k;
    pass.centres = pass.least = pass.greatest = std::vector<double>(form.bands);
    pass.factors.assign(form.bands, 1);
    const Summary summary = data.ask(*worker_for(data.queue(), pass), pass);
    if (summary.sums.front() == 0) {
        return {};
    }

    Ranges ranges = Ranges::in(summary.peaks, form);
    Bits weight;
    if (form.is_weighted) {
        check_weights(least_in(summary.peaks, form.columns(), form.bands),
                      greatest_in(summary.peaks, form.columns(), form.bands));
        weight = bits_in(summary.peaks, form.columns(), form.bands);
    }
    std::vector<Bits> terms;
    std::vector<Bits> squares;
    for (std::uint32_t band = 0; band < form.bands; ++band) {
        check_magnitude(ranges.least[band], "values");
        check_magnitude(ranges.greatest[band], "values");
        const Bits bits = bits_in(summary.peaks, form.columns(), band);
        terms.push_back(bits.times(weight));
        // A centre has finer bits than any value, but squares so far below the finest step change no sum's rounding.
        const Bits difference{exponent_above(ranges.greatest[band] - ranges.least[band]) + 1, bits.bottom - 40};
        squares.push_back(difference.times(difference).times(weight));
    }
    if (form.is_weighted) {
        terms.push_back(weight);
    }
    pass.question = Question::means;
    pass.grid = grid_for(terms, form.type == HEDDLE_TYPE_FLOAT32 && !form.is_weighted);
    pass.grid_of_squares = grid_for(squares, false);
    pass.centres = ranges.least;
    pass.least = std::move(ranges.least);
    pass.greatest = std::move(ranges.greatest);
    return {static_cast<std::uint64_t>(summary.sums.front()), std::move(pass)};
}

}  // namespace heddle::algorithms::kmeans::bands
