#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "algorithms/kmeans/histogram.hpp"

namespace heddle::algorithms::kmeans {

/// A run of the sorted cells. It is open while a cut of the optimum may lie inside it.
template <class Real>
struct Span {
    std::uint64_t rank;
    std::uint64_t count;
    Real low;
    Real high;
    Real above;     ///< The sum of its values' distances from `low`.
    Real below;     ///< And from `high`.
    Siblings bins;  ///< Of an open span.
    bool is_open;

    /// `step` is what one key stands for there.
    static Span of(const Histogram& histogram, std::uint32_t index, Real step) {
        const Bin& bin = histogram[index];
        const KeyScale& scale = histogram.scale();
        const Wide below = (Wide{bin.keys.high - bin.keys.low} * bin.count) - bin.above;
        return {bin.rank,
                bin.count,
                scale.value(bin.keys.low),
                scale.value(bin.keys.high),
                real_of(bin.above) * step,
                real_of(below) * step,
                {index, index + 1},
                !bin.is_point()};
    }

    /// The general conversion is a call into the compiler's library.
    static Real real_of(Wide sum) {
        return sum <= INT64_MAX ? static_cast<Real>(static_cast<std::int64_t>(sum)) : static_cast<Real>(sum);
    }

    Real weight() const { return static_cast<Real>(static_cast<std::int64_t>(count)); }

    /// Its inertia with its cells pushed out to its two ends, which is the most that it can have.
    Real spread() const { return above * (below / weight()); }

    Real above_with(const Span& next) const { return above + (next.above + (next.weight() * (next.low - low))); }
    Real below_with(const Span& next) const { return below + (next.below + (weight() * (next.high - high))); }

    /// The spread that extend() would give it. Trying that on a copy takes five times as long.
    Real spread_with(const Span& next) const {
        return above_with(next) * (below_with(next) / (weight() + next.weight()));
    }

    /// Takes in the span that follows it.
    void extend(const Span& next) {
        above = above_with(next);
        below = below_with(next);
        count += next.count;
        high = next.high;
        bins.end = next.bins.end;
    }
};

/// A histogram's bins as spans.
template <class Real>
class BinSpans {
public:
    explicit BinSpans(const Histogram& histogram) : histogram_(histogram) {
        spans_.reserve(3 * std::size_t{histogram.size()});  // For the usual passes to come.
        take_new_bins();
    }

    void take_new_bins() {
        int exponent = 0;
        Real step = 1;
        for (auto index = static_cast<std::uint32_t>(spans_.size()); index < histogram_.size(); ++index) {
            if (const int its = histogram_.scale().scaled(histogram_[index].keys.low).exponent; its != exponent) {
                step = std::ldexp(Real{1}, exponent = its);
            }
            spans_.push_back(Span<Real>::of(histogram_, index, step));
        }
    }

    /// Appends the fewest spans that make up `bins` with no spread above `most`, but for leaves that have more.
    void append_pieces(Siblings bins, Real most, std::vector<Span<Real>>& pieces) const {
        for (std::uint32_t index = bins.first; index < bins.end;) {
            Span<Real> piece = spans_[index];
            if (const Siblings children = histogram_[index++].children; children.size() > 0 && piece.spread() > most) {
                append_pieces(children, most, pieces);
                continue;
            }
            for (; index < bins.end && piece.spread_with(spans_[index]) <= most; ++index) {
                piece.extend(spans_[index]);
                piece.is_open = true;
            }
            pieces.push_back(piece);
        }
    }

private:
    const Histogram& histogram_;
    std::vector<Span<Real>> spans_;
};

}  // namespace heddle::algorithms::kmeans
