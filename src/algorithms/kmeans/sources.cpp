#include "algorithms/kmeans/sources.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "algorithms/kmeans/passes/buckets.hpp"
#include "core/error.hpp"

namespace heddle::algorithms::kmeans {
namespace {

std::uint64_t most_cells_extracted(const core::Queue& queue, std::uint64_t source_count) {
    const std::uint64_t least_worth_a_pass = std::uint64_t{1} << (is_cpu(queue) ? 15 : 21);
    return source_count < least_worth_a_pass ? 0 : source_count / least_shrinking;
}

std::uint64_t cells_in(std::span<const Slice> slices) {
    return std::accumulate(slices.begin(), slices.end(), std::uint64_t{0},
                           [](std::uint64_t total, const Slice& slice) { return total + slice.count; });
}

std::vector<KeyRange> joined_keys(std::span<const Slice> slices) {
    std::vector<KeyRange> ranges;
    for (std::size_t index = 0; index < slices.size(); ++index) {
        if (index > 0 && slices[index - 1].rank + slices[index - 1].count == slices[index].rank) {
            ranges.back().high = slices[index].keys.high;
        } else {
            ranges.push_back(slices[index].keys);
        }
    }
    return ranges;
}

}  // namespace

std::uint64_t most_cells_copied(const core::Queue& queue, Copies copies, std::uint64_t count) {
    const std::uint64_t extracted = most_cells_extracted(queue, count);
    switch (copies) {
        case Copies::none: return 0;
        case Copies::some: return extracted + most_cells_extracted(queue, extracted);
        // The bins that are taken from the full copy may hold every cell.
        case Copies::early:
        case Copies::late: break;
    }
    return (2 * count) + extracted;
}

bool Sources::Extract::covers(const KeyRange& keys) const {
    const auto range = std::ranges::lower_bound(covered, keys.high, {}, &KeyRange::high);
    return range != covered.end() && range->low <= keys.low;
}

void Sources::take_first_pass(const WindowTable& first_table, std::span<const std::uint64_t> counts) {
    first_table_ = &first_table;
    first_counts_ = counts;
}

bool Sources::is_full_copy_due() const {
    // Unlike a read, the copy gains little from more threads. A read of few cells takes next to no time.
    const std::uint32_t reads_per_copy = most_cells_extracted(queue_, cells_.count) == 0 ? 32 : 4 * queue_.units();
    return (copies_ == Copies::early && full_reads_ == 3) || (copies_ == Copies::late && full_reads_ == reads_per_copy);
}

const ResidentCells& Sources::covering(std::span<const KeyRange> needed, std::span<const Slice> roots,
                                       std::span<const Slice> likely) {
    const auto is_covered = [&](const KeyRange& keys) { return extract_->covers(keys); };
    if (extract_ && !std::ranges::all_of(needed, is_covered)) {
        extract_.reset();
    }
    if (!extract_) {
        ++full_reads_;
        if (is_full_copy_due()) {
            make_full_copy();
        }
    }
    if (!extract_ && full_copy_) {
        extract_ = take_from_full_copy(roots);
    } else if (!extract_ || std::ranges::all_of(likely, is_covered, &Slice::keys)) {
        if (auto fewer = extract(extract_ ? extract_->cells : cells_, likely)) {
            extract_ = std::move(fewer);
        }
    }
    return extract_ ? extract_->cells : cells_;
}

std::optional<ResidentCells> Sources::room_for(std::uint64_t count) const {
    auto memory = allocate_if_possible(queue_, count * cells_.element.size);
    if (memory == nullptr) {
        return std::nullopt;
    }
    return ResidentCells{Resident(std::move(memory)), {}, cells_.element, count, cells_.validity};
}

std::optional<Sources::Extract> Sources::extract(const ResidentCells& source, std::span<const Slice> slices) const {
    const std::uint64_t count = cells_in(slices);
    std::vector<KeyRange> covered = joined_keys(slices);
    if (copies_ == Copies::none || count > most_cells_extracted(queue_, source.count) ||
        covered.size() > Lookup::max_windows) {
        return std::nullopt;
    }
    std::optional<ResidentCells> cells = room_for(count);
    if (!cells) {
        return std::nullopt;
    }
    std::vector<Window> windows(covered.size());
    std::ranges::transform(covered, windows.begin(), [](const KeyRange& keys) { return window_over(keys, 2); });
    passes_.gather(source, WindowTable(windows), *cells);
    return Extract{*std::move(cells), std::move(covered)};
}

void Sources::make_full_copy() {
    full_copy_ = room_for(std::reduce(first_counts_.begin(), first_counts_.end()));
    if (full_copy_) {
        check_unchanged(copy_by_bin(queue_, cells_, *first_table_, first_counts_, full_copy_->values.address()));
    }
}

std::optional<Sources::Extract> Sources::take_from_full_copy(std::span<const Slice> roots) const {
    std::optional<ResidentCells> cells = room_for(cells_in(roots));
    if (!cells) {
        return std::nullopt;
    }
    auto* next = static_cast<std::byte*>(cells->values.address());
    for (const Slice& root : roots) {
        const std::uint64_t bytes = root.count * cells_.element.size;
        std::memcpy(next, full_copy_->view(root.rank).values, bytes);
        next += bytes;
    }
    return Extract{*std::move(cells), joined_keys(roots)};
}

}  // namespace heddle::algorithms::kmeans
