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

    static Span of(const Histogram& histogram, std::uint32_t index) {
        const Bin& bin = histogram[index];
        const KeyScale& scale = histogram.scale();
        const Real step = std::ldexp(Real{1}, scale.scaled(bin.keys.low).exponent);
        const Wide below = (Wide{bin.keys.high - bin.keys.low} * bin.count) - bin.above;
        return {bin.rank,
                bin.count,
                scale.value(bin.keys.low),
                scale.value(bin.keys.high),
                static_cast<Real>(bin.above) * step,
                static_cast<Real>(below) * step,
                {index, index + 1},
                !bin.is_point()};
    }

    Real weight() const { return static_cast<Real>(count); }

    /// Its inertia with its cells pushed out to its two ends, which is the most that it can have.
    Real spread() const { return above * (below / weight()); }

    /// Takes in the span that follows it.
    void extend(const Span& next) {
        above += next.above + (next.weight() * (next.low - low));
        below += next.below + (weight() * (next.high - high));
        count += next.count;
        high = next.high;
        bins.end = next.bins.end;
    }
};

/// Appends the fewest spans that make up `bins` with no spread above `most`, but for leaves that have more.
template <class Real>
// NOLINTNEXTLINE(misc-no-recursion): no deeper than a key has bits.
void append_pieces(const Histogram& histogram, Siblings bins, Real most, std::vector<Span<Real>>& spans) {
    bool can_extend = false;
    for (std::uint32_t index = bins.first; index < bins.end; ++index) {
        const auto part = Span<Real>::of(histogram, index);
        if (const Siblings children = histogram[index].children; children.size() > 0 && part.spread() > most) {
            append_pieces(histogram, children, most, spans);
            can_extend = false;
            continue;
        }
        if (can_extend) {
            Span<Real> longer = spans.back();
            longer.extend(part);
            longer.is_open = true;
            if (longer.spread() <= most) {
                spans.back() = longer;
                continue;
            }
        }
        spans.push_back(part);
        can_extend = true;
    }
}

}  // namespace heddle::algorithms::kmeans
