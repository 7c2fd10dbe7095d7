#include "algorithms/kmeans/optimal/optimal.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "algorithms/kmeans/exact.hpp"
#include "algorithms/kmeans/optimal/bound.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// Divides what the bound leaves open until nothing is: first into the bins that it has, then with a pass.
template <class Real>
class Search {
public:
    Search(Histogram& histogram, std::uint32_t k, core::Progress& progress)
        : histogram_(histogram), k_(k), progress_(progress), bound_(k, histogram.valid()) {}

    Cuts run() {
        append_pieces(histogram_, histogram_.roots(), std::max(32U, 4 * k_), spans_);
        while (true) {
            const std::size_t was_open = open_count();
            if (spans_.size() > k_) {
                bound_.prune(spans_);
            }
            const std::size_t open = open_count();
            if (open == 0) {
                return settle();
            }
            progress_.report(share_done());
            // Closed spans lose their spread, so a bound that has just closed many may close more.
            if (!divide() && open > was_open - std::max<std::size_t>(was_open / 8, 1)) {
                split_open_leaves(open);
                divide();
            }
        }
    }

private:
    std::size_t open_count() const {
        return static_cast<std::size_t>(std::ranges::count_if(spans_, &Span<Real>::is_open));
    }

    /// The open cells dwindle by a like factor in each round.
    double share_done() const {
        double open = 1;
        for (const Span<Real>& span : spans_) {
            open += span.is_open ? static_cast<double>(span.count) : 0;
        }
        return 1 - (std::log(open) / std::log(static_cast<double>(histogram_.valid()) + 1));
    }

    /// Says whether any open span had bins to be divided into.
    bool divide() {
        constexpr std::uint32_t pieces = 4;
        std::vector<Span<Real>> divided;
        for (const Span<Real>& span : spans_) {
            const Siblings bins = span.bins.size() == 1 ? histogram_[span.bins.first].children : span.bins;
            if (span.is_open && bins.size() > 0) {
                append_pieces(histogram_, bins, pieces, divided);
            } else {
                divided.push_back(span);
            }
        }
        std::swap(spans_, divided);
        return spans_.size() > divided.size();
    }

    void split_open_leaves(std::size_t open) {
        const std::uint64_t bins_each = std::max<std::uint64_t>(bins_for_optimum(k_) / open, 8);
        std::vector<Histogram::Piece> pieces;
        std::vector<std::uint32_t> leaves;
        for (const Span<Real>& span : spans_) {
            if (span.is_open) {
                leaves.push_back(span.bins.first);
                pieces.push_back({leaves.back(), histogram_[leaves.back()].keys, std::min(bins_each, 8 * span.count)});
            }
        }
        histogram_.split(pieces, leaves);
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
        return best_of(histogram_, std::move(candidates));
    }

    Histogram& histogram_;
    std::uint32_t k_;
    core::Progress& progress_;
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
    return std::clamp(16 * k * k, 1536U, 1U << 17);
}

Cuts optimal_cuts(Histogram& histogram, std::uint32_t k, core::Progress& progress) {
    progress.begin("placing the boundaries");
    return has_extreme_values(histogram) ? Search<long double>(histogram, k, progress).run()
                                         : Search<double>(histogram, k, progress).run();
}

}  // namespace heddle::algorithms::kmeans
