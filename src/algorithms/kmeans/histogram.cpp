#include "algorithms/kmeans/histogram.hpp"

#include <utility>

#include "algorithms/kmeans/layout.hpp"
#include "core/error.hpp"

namespace heddle::algorithms::kmeans {
namespace {

void check_unchanged(bool is_unchanged) {
    if (!is_unchanged) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "kmeans read the cells twice and found them changed. Write to neither the values nor the mask until "
                   "it returns.");
    }
}

std::uint64_t origin_of(const Window& window, std::uint64_t bin) {
    return ((window.first >> window.shift) + bin) << window.shift;
}

}  // namespace

Histogram::Histogram(core::Queue& queue, Passes& passes, const ResidentCells& cells, std::uint32_t bins,
                     core::Progress& progress)
    : queue_(queue), passes_(passes), cells_(cells), progress_(progress), scale_(cells.element.type) {
    progress.begin("counting the values");
    const WindowTable table = first_layout(passes.sample(cells), scale_, cells.validity, bins);
    const std::vector<Tally> tallies = passes.tally(cells, table);
    std::uint64_t rank = 0;
    for (const Window& window : table.windows()) {
        rank = append(window, tallies, rank);
        for (std::uint32_t bin = 0; bin < bins_in(window); ++bin) {
            if (const Tally& tally = tallies[window.first_bin + bin]; tally.count != 0) {
                root_tallies_.push_back({origin_of(window, bin), tally.count, wide_of(tally.sum[0], tally.sum[1]),
                                         std::to_array(tally.squares)});
            }
        }
    }
    roots_ = {0, static_cast<std::uint32_t>(bins_.size())};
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

bool Histogram::Extract::covers(const KeyRange& keys) const {
    const auto range = std::ranges::lower_bound(covered, keys.high, {}, &KeyRange::high);
    return range != covered.end() && range->low <= keys.low;
}

const ResidentCells& Histogram::source_for(std::span<const Piece> pieces, std::span<const std::uint32_t> likely) {
    if (extract_ && !std::ranges::all_of(pieces, [&](const Piece& piece) { return extract_->covers(piece.keys); })) {
        extract_.reset();
    }
    if (!extract_ ||
        std::ranges::all_of(likely, [&](std::uint32_t bin) { return extract_->covers(bins_[bin].keys); })) {
        if (auto fewer = extract(extract_ ? extract_->cells : cells_, likely)) {
            extract_ = std::move(fewer);
        }
    }
    return extract_ ? extract_->cells : cells_;
}

std::optional<Histogram::Extract> Histogram::extract(const ResidentCells& source, std::span<const std::uint32_t> bins) {
    constexpr std::uint64_t least_worth_a_pass = std::uint64_t{1} << 15;
    Extract result{{{}, {}, source.element, 0, source.validity}, {}};
    std::optional<std::uint64_t> previous_end;
    for (const std::uint32_t index : bins) {
        const Bin& bin = bins_[index];
        if (previous_end == bin.rank) {
            result.covered.back().high = bin.keys.high;
        } else {
            result.covered.push_back(bin.keys);
        }
        previous_end = bin.end_rank();
        result.cells.count += bin.count;
    }
    if (source.count < least_worth_a_pass || result.cells.count > source.count / 8 ||
        result.covered.size() > Lookup::max_windows) {
        return std::nullopt;
    }
    try {
        result.cells.values =
            Resident(queue_.allocate(result.cells.count * source.element.size, core::Residence::device));
    } catch (const core::Error& error) {
        if (error.status() != HEDDLE_ERROR_OUT_OF_MEMORY) {
            throw;
        }
        return std::nullopt;  // It would only have saved time.
    }
    std::vector<Window> windows;
    for (const KeyRange& keys : result.covered) {
        windows.push_back(window_over(keys, 2));
    }
    check_unchanged(passes_.gather(source, WindowTable(windows), result.cells) == result.cells.count);
    return result;
}

std::uint32_t Histogram::first_above(Siblings range, std::uint64_t key) const {
    const std::span<const Bin> bins = (*this)[range];
    const auto found = std::ranges::upper_bound(bins, key, {}, [](const Bin& bin) { return bin.keys.high; });
    return range.first + static_cast<std::uint32_t>(found - bins.begin());
}

KeyRange Histogram::keys_between(std::uint64_t first_rank, std::uint64_t end_rank) const {
    KeyRange keys{UINT64_MAX, 0};
    for_each_between(first_rank, end_rank,
                     [&](const Bin& bin) { keys = {std::min(keys.low, bin.keys.low), bin.keys.high}; });
    return keys;
}

}  // namespace heddle::algorithms::kmeans
