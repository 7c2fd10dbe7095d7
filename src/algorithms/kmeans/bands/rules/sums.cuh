// Exact sums. A term is cut into signed digits on a grid that all its column's terms share, and each place of digit is
// added up as an integer, so the order is of no account.
#pragma once

#include "algorithms/kmeans/bands/rules/distance.cuh"

namespace heddle::algorithms::kmeans::bands {

constexpr int32_t digit_bits = 22;
/// No digit is beyond 2^21 either way, so a 32-bit word has room for so many.
constexpr uint32_t most_digits_in_word = 1023;

/// The places that nearly all terms fit in. The fast loops add these, and leave the rest to add_rest.
template <class Term>
constexpr uint32_t busy_places = sizeof(Term) / 2;

/// For each cluster a count, and for each of its places a row of columns. With weights, the last column sums those.
struct TableView {
    int64_t* counts;
    int64_t* words;
    const int32_t* exponents;  ///< For each column, that of the first place.
    uint32_t places;
    uint32_t columns;

    HEDDLE_SHARED int64_t* word(uint32_t cluster, uint32_t place, uint32_t column) const {
        return words + ((((uint64_t{cluster} * places) + place) * columns) + column);
    }
    HEDDLE_SHARED int32_t exponent(uint32_t place, uint32_t column) const {
        return exponents[column] - (static_cast<int32_t>(place) * digit_bits);
    }
};

/// Adding it rounds a term to a multiple of 2^exponent, and leaves that multiple in the sum's low bits.
template <class Term>
HEDDLE_SHARED Term rounder_for(int32_t exponent) {
    if constexpr (sizeof(Term) == sizeof(float)) {
        return same_bits<float>((static_cast<uint32_t>(exponent + 150) << 23) | (1U << 22));
    } else {
        return same_bits<double>((static_cast<uint64_t>(exponent + 1075) << 52) | (uint64_t{1} << 51));
    }
}

template <class Term>
HEDDLE_SHARED uint32_t low_word_of(Term value) {
    return static_cast<uint32_t>(same_bits<KeyOf<Term>>(value));
}

/// Takes a digit off `term`, exactly. What it gives is the digit plus the rounder's low word.
template <class Term>
HEDDLE_SHARED uint32_t take_biased_digit(Term& term, Term rounder) {
    const Term rounded = term + rounder;
    term -= rounded - rounder;
    return low_word_of(rounded);
}

template <class Term>
HEDDLE_SHARED int32_t take_digit(Term& term, Term rounder) {
    return static_cast<int32_t>(take_biased_digit(term, rounder) - low_word_of(rounder));
}

/// What is left of a term once the digits of so many places are taken.
HEDDLE_SHARED double rest_after(const TableView& table, uint32_t places, uint32_t column, double term) {
    for (uint32_t place = 0; place < places; ++place) {
        take_digit(term, rounder_for<double>(table.exponent(place, column)));
    }
    return term;
}

/// Calls add(word, digit) for the places from `place` on.
template <class Add>
HEDDLE_SHARED void add_rest(const TableView& table, uint32_t cluster, uint32_t place, uint32_t column, double rest,
                            const Add& add) {
    for (; place < table.places && rest != 0; ++place) {
        if (const int32_t digit = take_digit(rest, rounder_for<double>(table.exponent(place, column))); digit != 0) {
            add(table.word(cluster, place, column), digit);
        }
    }
}

/// What a cell adds to a column. With `centre`, that is its squared difference from it.
template <class Value>
HEDDLE_SHARED double term_of(const RowsView& rows, uint32_t cell, uint32_t column, const double* centre) {
    const double value = column < rows.bands ? rows.row<Value>(cell)[column] : 1;
    return rows.weight(cell) * (centre == nullptr ? value : square_of(value, centre[column], 1));
}

/// A number of twice a double's digits.
struct Long {
    double high = 0;
    double low = 0;

    HEDDLE_SHARED void add(double term) {
        const double sum = high + term;
        const double taken = sum - high;
        low += (high - (sum - taken)) + (term - taken);
        high = sum;
    }
};

HEDDLE_SHARED double power_of_two(int32_t exponent) {
    return same_bits<double>(exponent >= -1022 ? static_cast<uint64_t>(exponent + 1023) << 52
                                               : uint64_t{1} << (exponent + 1074));
}

/// It depends on the sum alone, and not on how that lies over the places.
HEDDLE_SHARED Long total_of(const TableView& table, uint32_t cluster, uint32_t column) {
    constexpr int64_t half = int64_t{1} << (digit_bits - 1);
    Long total;
    int64_t carry = 0;
    for (uint32_t place = table.places; place-- > 0;) {
        const int64_t word = *table.word(cluster, place, column) + carry;
        carry = (word + half) >> digit_bits;
        total.add(static_cast<double>(word - (carry * 2 * half)) * power_of_two(table.exponent(place, column)));
    }
    total.add(static_cast<double>(carry) * power_of_two(table.exponents[column] + digit_bits));
    return total;
}

/// The high half of a double's digits, whose products are exact.
HEDDLE_SHARED double high_half_of(double value) {
    const double spread = value * 134217729;
    return spread - (spread - value);
}

HEDDLE_SHARED Long weight_of(const TableView& table, uint32_t cluster, uint32_t bands) {
    return table.columns > bands ? total_of(table, cluster, bands) : Long{static_cast<double>(table.counts[cluster])};
}

/// NaN for a cluster of no weight. The quotient is corrected once, so that equal values have their own mean.
HEDDLE_SHARED double mean_of(const TableView& table, uint32_t cluster, uint32_t band, uint32_t bands) {
    const Long weight = weight_of(table, cluster, bands);
    if (weight.high == 0) {
        return not_a_number();
    }
    const Long sum = total_of(table, cluster, band);
    const double mean = sum.high / weight.high;
    const double product = mean * weight.high;
    const double mean_high = high_half_of(mean);
    const double weight_high = high_half_of(weight.high);
    const double mean_low = mean - mean_high;
    const double weight_low = weight.high - weight_high;
    const double lost = ((mean_high * weight_high) - product + (mean_high * weight_low) + (mean_low * weight_high)) +
                        (mean_low * weight_low);
    return mean + (((sum.high - product) - lost + sum.low - (mean * weight.low)) / weight.high);
}

}  // namespace heddle::algorithms::kmeans::bands
