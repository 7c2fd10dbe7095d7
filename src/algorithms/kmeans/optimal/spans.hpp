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

/// Appends about `pieces` spans that make up `bins`, and at least two if there are two bins.
template <class Real>
void append_pieces(const Histogram& histogram, Siblings bins, std::uint32_t pieces, std::vector<Span<Real>>& spans) {
    std::vector<Span<Real>> parts;
    parts.reserve(bins.size());
    for (std::uint32_t index = bins.first; index < bins.end; ++index) {
        parts.push_back(Span<Real>::of(histogram, index));
    }
    if (parts.size() <= pieces) {
        spans.insert(spans.end(), parts.begin(), parts.end());
        return;
    }

    // Half of a part's claim is its being a bin, and half its mass and extent, which make a piece's spread.
    std::vector<Real> claims(parts.size());
    Real total = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Real extent = parts[std::min(index + 1, parts.size() - 1)].high - parts[index - (index > 0 ? 1 : 0)].low;
        claims[index] = std::sqrt(parts[index].weight() * extent);
        total += claims[index];
    }
    Real held = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const Real claim =
            ((claims[index] / total) + (1 / static_cast<Real>(parts.size()))) / 2 * static_cast<Real>(pieces);
        if (index == 0 || held + claim > 1) {
            spans.push_back(parts[index]);
            held = 0;
        } else {
            spans.back().extend(parts[index]);
            spans.back().is_open = true;
        }
        held += claim;
    }
}

}  // namespace heddle::algorithms::kmeans
