#include "algorithms/kmeans/exact.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

namespace heddle::algorithms::kmeans {
namespace {

using Integer = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;
/// Holds the squares of 2^64 mantissas, and never allocates.
using Fixed = boost::multiprecision::int256_t;

/// Not reduced, since a greatest common divisor costs more than the longer products.
struct Fraction {
    Integer top = 0;
    Integer bottom = 1;  ///< Positive.

    Fraction operator+(const Fraction& other) const {
        return {(top * other.bottom) + (other.top * bottom), bottom * other.bottom};
    }
    bool operator>(const Fraction& other) const { return top * other.bottom > other.top * bottom; }
};

/// The double nearest to fraction * 2^exponent.
double rounded(const Fraction& fraction, int exponent) {
    static_assert(std::numeric_limits<long double>::digits >= 64);
    if (fraction.top == 0) {
        return 0;
    }
    const Integer magnitude = abs(fraction.top);
    const int shift = 62 + static_cast<int>(msb(fraction.bottom)) - static_cast<int>(msb(magnitude));
    Integer quotient;
    Integer remainder;
    divide_qr(magnitude << std::max(shift, 0), fraction.bottom << std::max(-shift, 0), quotient, remainder);
    // The last bit records a remainder, so that the cast rounds as the whole fraction would.
    const std::uint64_t bits = quotient.convert_to<std::uint64_t>() | (remainder == 0 ? 0U : 1U);
    return fraction.top.sign() * static_cast<double>(std::ldexp(static_cast<long double>(bits), exponent - shift));
}

/// Sums of a histogram's cells, as multiples of 2^unit().
class ExactSums {
public:
    explicit ExactSums(const Histogram& histogram) : histogram_(histogram) {
        for (const Bin& bin : histogram[histogram.roots()]) {
            // Zeros would bring in the least exponent there is, and with it needlessly long integers.
            if (const auto low = histogram.scale().scaled(bin.keys.low); low.mantissa != 0 || !bin.is_point()) {
                unit_ = std::min(unit_, low.exponent);
            }
        }
    }

    int unit() const { return unit_; }

    Integer between(std::uint64_t first_rank, std::uint64_t end_rank) const {
        Integer total = 0;
        SignedWide part = 0;
        int exponent = unit_;
        const auto flush = [&] {
            if (part != 0) {
                total += Integer(std::exchange(part, 0)) << (exponent - unit_);
            }
        };
        histogram_.for_each_between(first_rank, end_rank, [&](const Bin& bin) {
            const auto low = histogram_.scale().scaled(bin.keys.low);
            if (low.exponent != exponent) {
                flush();
                exponent = low.exponent;
            }
            part += (SignedWide{low.mantissa} * bin.count) + static_cast<SignedWide>(bin.above);
        });
        flush();
        return total;
    }

    /// Of all the cells, as a multiple of 4^unit().
    Integer squares() const {
        Integer total = 0;
        Fixed part = 0;
        int exponent = unit_;
        const auto flush = [&] {
            if (part != 0) {
                total += Integer(std::exchange(part, 0)) << (2 * (exponent - unit_));
            }
        };
        for (const Histogram::RootTally& tally : histogram_.root_tallies()) {
            const auto origin = histogram_.scale().scaled(tally.origin);
            if (origin.exponent != exponent) {
                flush();
                exponent = origin.exponent;
            }
            const SignedWide factor =
                (SignedWide{origin.mantissa} * tally.count) + static_cast<SignedWide>(2 * tally.sum);
            part += Fixed(factor) * origin.mantissa;
            part += Fixed(wide_of(tally.squares[0], tally.squares[1]));
            if (tally.squares[2] != 0) {
                part += Fixed(tally.squares[2]) << 128;
            }
        }
        flush();
        return total;
    }

private:
    const Histogram& histogram_;
    int unit_ = std::numeric_limits<double>::max_exponent;
};

/// Least inertia is the greatest total of this over the clusters.
Fraction score_of(const Integer& sum, std::uint64_t count) {
    return {sum * sum, count};
}

/// One place for one cut, with the best way to reach it.
struct Step {
    std::uint64_t rank = 0;
    const Integer* sum_below = nullptr;
    Fraction score;
    std::size_t previous = 0;
};

/// A later step's best predecessor is never earlier, so the middle step's halves the search for the others.
void link(std::span<Step> steps, const std::vector<Step>& before, std::size_t first, std::size_t last,
          bool takes_highest) {
    if (steps.empty()) {
        return;
    }
    Step& step = steps[steps.size() / 2];
    for (std::size_t index = first; index <= last && before[index].rank < step.rank; ++index) {
        const Step& from = before[index];
        Fraction score = from.score + score_of(*step.sum_below - *from.sum_below, step.rank - from.rank);
        if (index == first || (takes_highest ? !(step.score > score) : score > step.score)) {
            step.score = std::move(score);
            step.previous = index;
        }
    }
    link(steps.first(steps.size() / 2), before, first, step.previous, takes_highest);
    link(steps.subspan((steps.size() / 2) + 1), before, step.previous, last, takes_highest);
}

}  // namespace

std::vector<double> means_of(const Histogram& histogram, const Cuts& cuts) {
    const ExactSums sums(histogram);
    std::vector<double> means;
    for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
        if (const std::uint64_t count = cuts[cut] - cuts[cut - 1]; count != 0) {
            means.push_back(rounded({sums.between(cuts[cut - 1], cuts[cut]), count}, sums.unit()));
        }
    }
    return means;
}

double inertia_of(const Histogram& histogram, const Cuts& cuts, double scale) {
    const ExactSums sums(histogram);
    Fraction score;
    for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
        score = score + score_of(sums.between(cuts[cut - 1], cuts[cut]), cuts[cut] - cuts[cut - 1]);
    }
    constexpr int digits = std::numeric_limits<double>::digits;
    int exponent = 0;
    const Integer mantissa = static_cast<std::int64_t>(std::ldexp(std::frexp(scale, &exponent), digits));
    return rounded({((sums.squares() * score.bottom) - score.top) * mantissa * mantissa, score.bottom},
                   2 * (sums.unit() + exponent - digits));
}

Cuts best_of(const Histogram& histogram, std::vector<std::vector<std::uint64_t>> candidates, bool takes_highest) {
    for (std::size_t cut = 1; cut < candidates.size(); ++cut) {
        std::erase_if(candidates[cut], [&](std::uint64_t rank) { return rank <= candidates[cut - 1].front(); });
    }
    Cuts cuts(candidates.size());
    if (std::ranges::all_of(candidates, [](const auto& ranks) { return ranks.size() == 1; })) {
        std::ranges::transform(candidates, cuts.begin(), [](const auto& ranks) { return ranks.front(); });
        return cuts;
    }

    std::map<std::uint64_t, Integer> sums_below;
    std::vector<std::vector<Step>> layers(candidates.size());
    for (std::size_t cut = 0; cut < candidates.size(); ++cut) {
        for (const std::uint64_t rank : candidates[cut]) {
            layers[cut].push_back({.rank = rank, .sum_below = &sums_below[rank], .score = {}, .previous = 0});
        }
    }
    const ExactSums sums(histogram);
    for (auto below = sums_below.begin(), next = std::next(below); next != sums_below.end(); below = next++) {
        next->second = below->second + sums.between(below->first, next->first);
    }
    for (std::size_t cut = 1; cut < layers.size(); ++cut) {
        link(layers[cut], layers[cut - 1], 0, layers[cut - 1].size() - 1, takes_highest);
        for (Step& step : layers[cut - 1]) {
            step.score = {};
        }
    }
    for (std::size_t cut = layers.size(), index = 0; cut-- > 0; index = layers[cut][index].previous) {
        cuts[cut] = layers[cut][index].rank;
    }
    return cuts;
}

}  // namespace heddle::algorithms::kmeans
