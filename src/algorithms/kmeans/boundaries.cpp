#include "algorithms/kmeans/boundaries.hpp"

#include <algorithm>
#include <optional>
#include <vector>

namespace heddle::algorithms::kmeans {
namespace {

constexpr std::uint64_t bins_each = 32;

/// The least of `keys` that belongs to `upper` and not to `lower`, or the one after them.
std::uint64_t first_key_nearer(const KeyScale& scale, KeyRange keys, double lower, double upper, bool upper_wins) {
    for (++keys.high; keys.low < keys.high;) {
        const std::uint64_t middle = keys.low + ((keys.high - keys.low) / 2);
        if (const double value = scale.value(middle);
            upper_wins ? value - lower < upper - value : value - lower <= upper - value) {
            keys.low = middle + 1;
        } else {
            keys.high = middle;
        }
    }
    return keys.low;
}

struct Location {
    std::uint64_t rank;  ///< How many cells lie below the key, unless it lies inside a leaf.
    std::optional<std::uint32_t> leaf;
};

Location locate(const Histogram& histogram, std::uint64_t key) {
    for (Siblings range = histogram.roots();;) {
        const std::uint32_t index = histogram.first_reaching(range, key);
        if (index == range.end) {
            return {histogram.valid(), {}};
        }
        const Bin& bin = histogram[index];
        if (key <= bin.keys.low) {
            return {bin.rank, {}};
        }
        if (bin.children.size() == 0) {
            return {0, index};
        }
        range = bin.children;
    }
}

/// Boundaries creep, so the next splits should lie in the root bins around these keys.
std::vector<std::uint32_t> roots_near(const Histogram& histogram, std::span<const std::uint64_t> keys) {
    const std::uint64_t reach = histogram.valid() / 24 / keys.size();
    const Siblings roots = histogram.roots();
    std::vector<std::uint32_t> near;
    for (const std::uint64_t key : keys) {
        const std::uint32_t centre = std::min(histogram.first_reaching(roots, key), roots.end - 1);
        std::uint32_t index = centre;
        while (index > roots.first && histogram[centre].rank - histogram[index - 1].rank <= reach) {
            --index;
        }
        for (; index < roots.end && histogram[index].end_rank() <= histogram[centre].end_rank() + reach; ++index) {
            if (near.empty() || near.back() < index) {
                near.push_back(index);
            }
        }
    }
    return near;
}

/// Makes each of the ascending `keys` start a bin.
void split_at(Histogram& histogram, std::span<const std::uint64_t> keys) {
    std::vector<Histogram::Piece> pieces;
    for (const std::uint64_t key : keys) {
        const std::optional<std::uint32_t> leaf = locate(histogram, key).leaf;
        if (!leaf) {
            continue;
        }
        if (pieces.empty() || pieces.back().leaf != *leaf) {
            pieces.push_back({*leaf, histogram[*leaf].keys, bins_each});
        }
        if (const KeyRange last = pieces.back().keys; last.low < key) {
            pieces.back().keys.high = key - 1;
            pieces.push_back({*leaf, {key, last.high}, bins_each});
        }
    }
    if (!pieces.empty()) {
        histogram.split(pieces, roots_near(histogram, keys));
    }
}

}  // namespace

std::uint64_t most_bins_in_split(std::uint32_t k) {
    return 2 * bins_each * k;
}

Cuts cuts_between(Histogram& histogram, std::span<const double> centres, bool highest_wins) {
    KeyRange open = histogram.keys_between(0, histogram.valid());
    std::vector<std::uint64_t> keys;
    for (const double lower : centres.first(centres.size() - 1)) {
        // The later of two equal centres gets nothing.
        const auto upper = std::ranges::upper_bound(centres, lower);
        open.low = upper == centres.end() ? open.high + 1
                                          : first_key_nearer(histogram.scale(), open, lower, *upper, highest_wins);
        keys.push_back(open.low);
    }
    split_at(histogram, keys);

    Cuts cuts{0};
    for (const std::uint64_t key : keys) {
        cuts.push_back(locate(histogram, key).rank);
    }
    cuts.push_back(histogram.valid());
    return cuts;
}

}  // namespace heddle::algorithms::kmeans
