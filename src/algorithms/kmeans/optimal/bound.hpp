// Finds where the optimum's cuts cannot lie. docs/kmeans.md has the argument.
#pragma once

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <vector>

#include "algorithms/kmeans/optimal/chain.hpp"
#include "algorithms/kmeans/optimal/spans.hpp"

namespace heddle::algorithms::kmeans {

/// The ranks that a cut may take, both ends included. Each end lies between two spans.
struct RankRange {
    std::uint64_t first;
    std::uint64_t last;
};

/// Spans as weighted points.
template <class Real>
struct Chain {
    std::vector<Point<Real>> points;
    std::vector<Corridor> corridors;
    /// For each place, the span that starts there or that it cuts in two.
    std::vector<std::uint32_t> span_at;

    /// A span is one point at its mean, or if `push_out` and it is open, two at its ends with that mean.
    Chain(const std::vector<Span<Real>>& spans, const std::vector<RankRange>& ranges, bool push_out) {
        std::vector<std::size_t> place_of;
        place_of.reserve(spans.size() + 1);
        points.reserve(2 * spans.size());
        span_at.reserve((2 * spans.size()) + 1);
        corridors.reserve(ranges.size());
        for (std::uint32_t index = 0; index < spans.size(); ++index) {
            const Span<Real>& span = spans[index];
            const bool is_pair = push_out && span.is_open;
            if (index > 0) {
                points.back().gap += (span.low - spans[index - 1].high) + (is_pair ? 0 : span.above / span.weight());
            }
            place_of.push_back(points.size());
            if (const Real width = span.high - span.low; is_pair) {
                points.push_back({span.below / width, width});
                points.push_back({span.above / width, 0});
                span_at.push_back(index);
            } else {
                points.push_back({span.weight(), span.below / span.weight()});
            }
            span_at.push_back(index);
        }
        place_of.push_back(points.size());
        span_at.push_back(static_cast<std::uint32_t>(spans.size()));

        const auto place = [&](std::uint64_t rank) {
            const auto span = std::ranges::lower_bound(spans, rank, {}, &Span<Real>::rank);
            return place_of[static_cast<std::size_t>(span - spans.begin())];
        };
        for (const RankRange& range : ranges) {
            corridors.push_back({place(range.first), place(range.last)});
        }
    }

    bool is_inside_a_span(std::size_t place) const { return place > 0 && span_at[place] == span_at[place - 1]; }

    /// The same problem seen from the other end.
    Chain mirrored() const {
        Chain mirror = *this;
        for (std::size_t index = 0, last = points.size() - 1; index <= last; ++index) {
            mirror.points[index] = {points[last - index].weight, index == last ? 0 : points[last - index - 1].gap};
        }
        std::ranges::reverse(mirror.corridors);
        for (Corridor& corridor : mirror.corridors) {
            corridor = {points.size() - corridor.last, points.size() - corridor.first};
        }
        return mirror;
    }
};

template <class Real>
class Bound {
public:
    Bound(std::uint32_t k, std::uint64_t valid) : ranges_(k + 1, {0, valid}) {
        ranges_.front().last = 0;
        ranges_.back().first = valid;
    }

    const std::vector<RankRange>& ranges() const { return ranges_; }

    /// Narrows the ranges, closes the spans that hold no cut, and joins those that have none between them. Between
    /// calls, open spans may be divided.
    void prune(std::vector<Span<Real>>& spans) {
        Real limit = incumbent(spans);
        for (const Span<Real>& span : spans) {
            limit += span.is_open ? span.spread() : 0;
        }
        limit *= margin;
        ceiling_ = limit * margin;

        const Chain<Real> chain(spans, ranges_, true);
        const Chain<Real> mirror = chain.mirrored();
        const PrefixCosts<Real> before(chain.points, chain.corridors, limit);
        const PrefixCosts<Real> after(mirror.points, mirror.corridors, limit);

        std::vector<bool> holds_cut(spans.size());
        std::vector<bool> starts_at_cut(spans.size() + 1);
        const std::uint64_t valid = ranges_.back().last;
        const std::size_t k = ranges_.size() - 1;
        for (std::size_t cut = 1; cut < k; ++cut) {
            RankRange& range = ranges_[cut] = {valid, 0};
            const auto admit_start_of = [&](std::size_t span) {
                const std::uint64_t rank = span < spans.size() ? spans[span].rank : valid;
                starts_at_cut[span] = true;
                range = {std::min(range.first, rank), std::max(range.last, rank)};
            };
            for (std::size_t place = chain.corridors[cut].first; place <= chain.corridors[cut].last; ++place) {
                if (before.at(cut, place) + after.at(k - cut, chain.points.size() - place) > limit) {
                    continue;
                }
                admit_start_of(chain.span_at[place]);
                if (chain.is_inside_a_span(place)) {
                    holds_cut[chain.span_at[place]] = true;
                    admit_start_of(chain.span_at[place] + 1);
                }
            }
        }
        keep_in_order();
        close_and_join(spans, holds_cut, starts_at_cut);
    }

private:
    /// Far above the rounding error of any cost. What lies within it is left to exact arithmetic.
    static constexpr Real margin = 1 + (Real{1} / (1U << 30));

    /// The cost of the best cuts between spans, less the inertia inside the spans.
    Real incumbent(const std::vector<Span<Real>>& spans) const {
        const Chain<Real> chain(spans, ranges_, false);
        // The search is only as accurate as its limit is near, so a cost far below it is taken again.
        for (Real limit = ceiling_;;) {
            const Real best =
                PrefixCosts<Real>(chain.points, chain.corridors, limit).at(ranges_.size() - 1, spans.size());
            if (best == 0 || best >= limit / (1U << 20)) {
                return std::min(best, limit);
            }
            limit = best * margin;
        }
    }

    /// Rounding at the limit may admit a place for one cut, and not its match for the next.
    void keep_in_order() {
        for (std::size_t cut = 1; cut < ranges_.size(); ++cut) {
            ranges_[cut].first = std::max(ranges_[cut].first, ranges_[cut - 1].first);
        }
        for (std::size_t cut = ranges_.size() - 1; cut-- > 0;) {
            ranges_[cut].last = std::min(ranges_[cut].last, ranges_[cut + 1].last);
        }
    }

    static void close_and_join(std::vector<Span<Real>>& spans, const std::vector<bool>& holds_cut,
                               const std::vector<bool>& starts_at_cut) {
        std::size_t kept = 0;
        for (std::size_t index = 0; index < spans.size(); ++index) {
            if (index == 0 || starts_at_cut[index]) {
                spans[kept] = spans[index];
                spans[kept++].is_open = holds_cut[index];
            } else {
                spans[kept - 1].extend(spans[index]);
            }
        }
        spans.resize(kept);
    }

    std::vector<RankRange> ranges_;
    Real ceiling_ = PrefixCosts<Real>::none;  ///< No later incumbent costs more.
};

}  // namespace heddle::algorithms::kmeans
