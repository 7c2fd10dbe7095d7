#include "algorithms/kmeans/optimal/optimal.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>
#include <numeric>
#include <ranges>
#include <utility>

#include "algorithms/kmeans/exact.hpp"
#include "algorithms/kmeans/optimal/bound.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// Divides what the bound leaves open until nothing is. The bound is as loose as the greatest spreads are large, so
/// those go first: into the bins that they have, and with a pass once the greatest is a leaf's.
template <class Real>
class Search {
public:
    Search(Histogram& histogram, const Options& options, core::Progress& progress)
        : histogram_(histogram),
          k_(options.k),
          is_reversed_(options.is_reversed()),
          progress_(progress),
          bins_(histogram),
          bound_(k_, histogram.valid()) {}

    Cuts run(const Forecast& forecast) {
        bins_.append_pieces(histogram_.roots(), std::numeric_limits<Real>::infinity(), spans_);
        while (const Span<Real>* widest = widest_open()) {
            progress_.report(share_done());
            if (is_leaf(*widest)) {
                if (histogram_.passes_taken() == 1) {
                    forecast(likely_keys());
                }
                split_leaves();
            }
            const std::size_t wanted = std::max<std::size_t>(spans_.size() * 3 / 2, 4 * std::size_t{k_});
            for (; widest != nullptr && !is_leaf(*widest) && spans_.size() < wanted; widest = widest_open()) {
                divide(widest->spread() / finer_by);
            }
            if (spans_.size() > k_) {
                bound_.prune(spans_);
            }
        }
        return settle();
    }

private:
    /// A spread goes with the cube of the width.
    static constexpr Real finer_by = 32;

    const Span<Real>* widest_open() const {
        const auto widest = std::ranges::max_element(
            spans_, {}, [](const Span<Real>& span) { return span.is_open ? span.spread() : -1; });
        return widest->is_open ? &*widest : nullptr;
    }

    bool is_leaf(const Span<Real>& span) const {
        return span.bins.size() == 1 && histogram_[span.bins.first].children.size() == 0;
    }

    /// The open cells dwindle by a like factor in each round.
    double share_done() const {
        double open = 1;
        for (const Span<Real>& span : spans_) {
            open += span.is_open ? static_cast<double>(span.count) : 0;
        }
        return 1 - (std::log(open) / std::log(static_cast<double>(histogram_.valid()) + 1));
    }

    std::vector<std::uint64_t> likely_keys() const {
        std::vector<std::uint64_t> keys;
        for (const auto& [first, last] : std::span(bound_.ranges()).subspan(1, k_ - 1)) {
            const std::uint64_t high = histogram_.key_before(std::max<std::uint64_t>(last, 1));
            keys.push_back(first < last ? std::midpoint(histogram_.key_after(first), high) : high);
        }
        return keys;
    }

    void divide(Real most_spread) {
        std::vector<Span<Real>> divided;
        divided.reserve(2 * spans_.size());
        for (const Span<Real>& span : spans_) {
            if (span.is_open && span.spread() > most_spread) {
                bins_.append_pieces(span.bins, most_spread, divided);
            } else {
                divided.push_back(span);
            }
        }
        spans_ = std::move(divided);
    }

    /// Deals the bins of one pass out among the open leaves, so that their children have like spreads.
    void split_leaves() {
        std::vector<Span<Real>> leaves;
        std::vector<std::uint32_t> open_bins;
        for (const Span<Real>& span : spans_) {
            if (span.is_open) {
                bins_.append_pieces(span.bins, Real{0}, leaves);
                std::ranges::copy(std::views::iota(span.bins.first, span.bins.end), std::back_inserter(open_bins));
            }
        }
        std::erase_if(leaves, [](const Span<Real>& leaf) { return !leaf.is_open; });
        std::vector<Real> claims;
        claims.reserve(leaves.size());
        for (const Span<Real>& leaf : leaves) {
            claims.push_back(std::cbrt(leaf.spread()));
        }
        const Real total = std::accumulate(claims.begin(), claims.end(), Real{0});
        const Real per_bin = std::min(total / static_cast<Real>(bins_for_optimum(k_)), std::ranges::max(claims) / 8);

        std::vector<Histogram::Piece> pieces;
        for (std::size_t index = 0; index < leaves.size(); ++index) {
            if (const auto bins = static_cast<std::uint64_t>(claims[index] / per_bin); bins >= 2) {
                const std::uint32_t leaf = leaves[index].bins.first;
                pieces.push_back({leaf, histogram_[leaf].keys, std::min(bins, 8 * leaves[index].count)});
            }
        }
        histogram_.split(pieces, open_bins);
        bins_.take_new_bins();
    }

    /// What the bound has left are near ties, at most.
    Cuts settle() const {
        Cuts edges;
        for (const Span<Real>& span : spans_) {
            edges.push_back(span.rank);
        }
        edges.push_back(histogram_.valid());
        if (spans_.size() <= k_) {
            return edges;
        }
        std::vector<std::vector<std::uint64_t>> candidates;
        for (const RankRange& range : bound_.ranges()) {
            candidates.emplace_back(std::ranges::lower_bound(edges, range.first),
                                    std::ranges::upper_bound(edges, range.last));
        }
        return best_of(histogram_, std::move(candidates), is_reversed_);
    }

    Histogram& histogram_;
    std::uint32_t k_;
    bool is_reversed_;
    core::Progress& progress_;
    BinSpans<Real> bins_;
    Bound<Real> bound_;
    std::vector<Span<Real>> spans_;
};

/// Whether the square of a distance between two cells could leave the range of a double.
bool has_extreme_values(const Histogram& histogram) {
    return std::ranges::any_of(histogram[histogram.roots()], [&](const Bin& bin) {
        const auto low = histogram.scale().scaled(bin.keys.low);
        return std::abs(low.exponent) > 350 && (low.mantissa != 0 || !bin.is_point());
    });
}

}  // namespace

std::uint32_t bins_for_optimum(std::uint32_t k) {
    return std::clamp(16 * k * k, fast_bins, 1U << 17);
}

Cuts optimal_cuts(Histogram& histogram, const Options& options, core::Progress& progress, const Forecast& forecast) {
    progress.begin("placing the boundaries");
    return has_extreme_values(histogram) ? Search<long double>(histogram, options, progress).run(forecast)
                                         : Search<double>(histogram, options, progress).run(forecast);
}

}  // namespace heddle::algorithms::kmeans
