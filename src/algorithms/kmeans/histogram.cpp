#include "algorithms/kmeans/histogram.hpp"

#include "algorithms/kmeans/layout.hpp"

namespace heddle::algorithms::kmeans {
namespace {

std::uint64_t origin_of(const Window& window, std::uint64_t bin) {
    return ((window.first >> window.shift) + bin) << window.shift;
}

}  // namespace

Histogram::Histogram(core::Queue& queue, Passes& passes, const ResidentCells& cells, std::uint32_t bins, Copies copies)
    : passes_(passes),
      sources_(queue, passes, cells, copies),
      scale_(cells.element.type),
      first_table_(first_layout(passes.sample(cells), scale_, cells.validity, bins)) {
    const std::vector<Tally> tallies = passes.tally(cells, first_table_);
    first_counts_.resize(tallies.size());
    std::ranges::transform(tallies, first_counts_.begin(), &Tally::count);
    bins_.reserve(4 * tallies.size());
    root_tallies_.reserve(tallies.size());
    std::uint64_t rank = 0;
    for (const Window& window : first_table_.windows()) {
        rank = append(window, tallies, rank);
        for (std::uint32_t bin = 0; bin < bins_in(window); ++bin) {
            const Tally& tally = tallies[window.first_bin + bin];
            if ((tally.count | tally.squares[0] | tally.squares[1] | tally.squares[2]) != 0) {
                root_tallies_.push_back({origin_of(window, bin), tally.count, wide_of(tally.sum[0], tally.sum[1]),
                                         std::to_array(tally.squares)});
            }
        }
    }
    roots_ = {0, static_cast<std::uint32_t>(bins_.size())};
    sources_.take_first_pass(first_table_, first_counts_);
}

std::uint64_t Histogram::append(const Window& window, std::span<const Tally> tallies, std::uint64_t rank) {
    for (std::uint32_t bin = 0; bin < bins_in(window); ++bin) {
        const Tally& tally = tallies[window.first_bin + bin];
        if (tally.count == 0) {
            continue;
        }
        const std::uint64_t lowest = ~tally.lowest_inverted;
        bins_.push_back({.keys = {origin_of(window, bin) + lowest, origin_of(window, bin) + tally.highest},
                         .rank = rank,
                         .count = tally.count,
                         .above = wide_of(tally.sum[0], tally.sum[1]) - (Wide{lowest} * tally.count),
                         .children = {}});
        rank += tally.count;
    }
    return rank;
}

void Histogram::split(std::span<const Piece> pieces, std::span<const std::uint32_t> likely) {
    ++passes_taken_;
    const ResidentCells& source = source_for(pieces, likely);
    std::uint64_t rank = 0;
    for (std::size_t first = 0; first < pieces.size(); first += Lookup::max_windows) {
        const auto batch = pieces.subspan(first, std::min<std::size_t>(Lookup::max_windows, pieces.size() - first));
        std::vector<Window> windows;
        for (const Piece& piece : batch) {
            windows.push_back(window_over(piece.keys, piece.bins));
        }
        const WindowTable table(windows);
        const std::vector<Tally> tallies = passes_.tally(source, table);
        for (std::size_t index = 0; index < batch.size(); ++index) {
            const Piece& piece = batch[index];
            if (piece.keys.low == bins_[piece.leaf].keys.low) {
                bins_[piece.leaf].children.first = static_cast<std::uint32_t>(bins_.size());
                rank = bins_[piece.leaf].rank;
            }
            rank = append(table.windows()[index], tallies, rank);
            if (Bin& leaf = bins_[piece.leaf]; piece.keys.high == leaf.keys.high) {
                leaf.children.end = static_cast<std::uint32_t>(bins_.size());
                check_unchanged(rank == leaf.end_rank());
            }
        }
    }
}

const ResidentCells& Histogram::source_for(std::span<const Piece> pieces, std::span<const std::uint32_t> likely) {
    const auto slice_of = [&](std::uint32_t bin) { return Slice{bins_[bin].keys, bins_[bin].rank, bins_[bin].count}; };
    std::vector<KeyRange> needed;
    std::vector<Slice> roots;
    for (const Piece& piece : pieces) {
        needed.push_back(piece.keys);
        if (roots.empty() || roots.back().keys.high < piece.keys.low) {
            roots.push_back(slice_of(first_reaching(roots_, piece.keys.low)));
        }
    }
    std::vector<Slice> likely_slices(likely.size());
    std::ranges::transform(likely, likely_slices.begin(), slice_of);
    return sources_.covering(needed, roots, likely_slices);
}

std::uint32_t Histogram::first_reaching(Siblings range, std::uint64_t key) const {
    const std::span<const Bin> bins = (*this)[range];
    const auto found = std::ranges::lower_bound(bins, key, {}, [](const Bin& bin) { return bin.keys.high; });
    return range.first + static_cast<std::uint32_t>(found - bins.begin());
}

const Bin& Histogram::leaf_at(std::uint64_t rank) const {
    for (Siblings range = roots_;;) {
        const Bin& bin = *std::ranges::upper_bound((*this)[range], rank, {}, &Bin::end_rank);
        if (range = bin.children; range.size() == 0) {
            return bin;
        }
    }
}

std::uint64_t Histogram::key_after(std::uint64_t cut) const {
    return leaf_at(cut).keys.low;
}

std::uint64_t Histogram::key_before(std::uint64_t cut) const {
    return leaf_at(cut - 1).keys.high;
}

}  // namespace heddle::algorithms::kmeans
