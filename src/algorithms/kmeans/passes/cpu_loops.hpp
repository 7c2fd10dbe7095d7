// The CPU's inner loops, written for the vectoriser.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <span>
#include <vector>

#include "algorithms/kmeans/passes/bins.cuh"
#include "algorithms/kmeans/wide.hpp"

namespace heddle::algorithms::kmeans {

/// A stretch of cells as keys, short enough to stay in the first cache. Past the last cell nothing is valid.
template <class Key>
struct Strip {
    static constexpr std::size_t size = 512;

    alignas(64) std::array<Key, size> keys;
    alignas(64) std::array<std::uint8_t, size> valid;  ///< 0 or 1.

    template <class Cell>
    void read(const CellView& view, std::uint64_t first) {
        const std::size_t count = std::min<std::uint64_t>(size, view.count - first);
        const Cell* __restrict values = static_cast<const Cell*>(view.values) + first;
        const Validity validity = view.validity;
        for (std::size_t i = 0; i < count; ++i) {
            keys[i] = key_of(values[i]);
            valid[i] = static_cast<std::uint8_t>(validity.admits(keys[i]));
        }
        if (view.mask != nullptr) {
            const std::uint8_t* __restrict mask = view.mask + first;
            for (std::size_t i = 0; i < count; ++i) {
                valid[i] &= static_cast<std::uint8_t>(mask[i] != 0);
            }
        }
        std::fill(keys.begin() + count, keys.end(), 0);
        std::fill(valid.begin() + count, valid.end(), 0);
    }

    /// Walks the set bits, since a branch on each cell would be mispredicted.
    template <class Visit>
    void for_each_valid(const Visit& visit) const {
        for (std::size_t first = 0; first < size; first += 64) {
            std::uint64_t bits = 0;
            for (std::size_t byte = 0; byte < 8; ++byte) {
                std::uint64_t flags = 0;
                std::memcpy(&flags, &valid[first + (8 * byte)], sizeof flags);
                bits |= (flags * 0x0102040810204080U >> 56) << (8 * byte);
            }
            for (; bits != 0; bits &= bits - 1) {
                visit(keys[first + static_cast<std::size_t>(std::countr_zero(bits))]);
            }
        }
    }
};

/// A few ranges that hold all the windows. They rule most cells out at vector speed.
template <class Key>
class Sieve {
public:
    explicit Sieve(const std::vector<Window>& windows) {
        const auto gap_before = [&](std::size_t index) { return windows[index].first - windows[index - 1].last - 1; };
        std::vector<std::size_t> starts(windows.size() - 1);
        std::iota(starts.begin(), starts.end(), 1);
        std::erase_if(starts, [&](std::size_t index) { return gap_before(index) == 0; });
        std::ranges::sort(starts, std::greater{}, gap_before);
        starts.resize(std::min(starts.size(), ranges - 1));
        starts.insert(starts.end(), {0, windows.size()});
        std::ranges::sort(starts);
        for (std::size_t range = 0; range < ranges; ++range) {
            const std::size_t used = std::min(range, starts.size() - 2);
            first_[range] = static_cast<Key>(windows[starts[used]].first);
            span_[range] = static_cast<Key>(windows[starts[used + 1] - 1].last) - first_[range];
        }
    }

    void sift(Strip<Key>& strip) const {
        if (span_[0] > ~Key{0} / 8 * 7) {
            return;  // The first pass takes every cell.
        }
        const std::array<Key, ranges> first = first_;
        const std::array<Key, ranges> span = span_;
        for (std::size_t i = 0; i < Strip<Key>::size; ++i) {
            Key inside = 0;
#pragma GCC unroll 8
            for (std::size_t range = 0; range < ranges; ++range) {
                inside |= static_cast<Key>(strip.keys[i] - first[range] <= span[range]);
            }
            strip.valid[i] &= static_cast<std::uint8_t>(inside);
        }
    }

private:
    static constexpr std::size_t ranges = 8;

    std::array<Key, ranges> first_{};
    std::array<Key, ranges> span_{};
};

/// Adds `addend` to the two words from `words` on, and gives the carry.
inline bool add_wide(std::uint64_t* words, Wide addend) {
    const Wide sum = wide_of(words[0], words[1]) + addend;
    words[0] = static_cast<std::uint64_t>(sum);
    words[1] = static_cast<std::uint64_t>(sum >> 64);
    return sum < addend;
}

/// For a word that seldom carries.
inline void add_narrow(std::uint64_t* words, std::uint64_t addend) {
    words[0] += addend;
    if (words[0] < addend) [[unlikely]] {
        ++words[1];
    }
}

template <class Key>
void add_to(Tally& tally, Key offset) {
    const std::uint64_t wide = offset;
    ++tally.count;
    add_narrow(&tally.sum[0], wide);
    if constexpr (sizeof(Key) == 4) {
        add_narrow(&tally.squares[0], wide * wide);
    } else {
        tally.squares[2] += add_wide(&tally.squares[0], Wide{wide} * wide) ? 1U : 0U;
    }
    tally.highest = std::max(tally.highest, wide);
    tally.lowest_inverted = std::max(tally.lowest_inverted, ~wide);
}

/// Finds every bin before it adds to any. A processor may hold loads back until it knows where earlier stores go, and
/// in one loop each search would wait for the one before.
template <class Key>
void tally_strip(const Strip<Key>& strip, const Lookup lookup, Tally* tallies) {
    std::array<Hit<Key>, Strip<Key>::size> hits;
    std::size_t count = 0;
    strip.for_each_valid([&](Key key) { hits[count++] = lookup.find(key); });
    for (const Hit<Key>& hit : std::span(hits).first(count)) {
        if (hit.bin != no_bin) {
            add_to(tallies[hit.bin], hit.offset);
        }
    }
}

inline void merge_into(Tally& tally, const Tally& other) {
    tally.count += other.count;
    add_wide(&tally.sum[0], wide_of(other.sum[0], other.sum[1]));
    const bool carry = add_wide(&tally.squares[0], wide_of(other.squares[0], other.squares[1]));
    tally.squares[2] += other.squares[2] + (carry ? 1U : 0U);
    tally.highest = std::max(tally.highest, other.highest);
    tally.lowest_inverted = std::max(tally.lowest_inverted, other.lowest_inverted);
}

template <class Key, class Label>
void label_strip(const Strip<Key>& strip, const Labelling& labelling, Label* __restrict labels, std::size_t count) {
    constexpr std::uint32_t most_to_scan = 32;
    alignas(64) std::array<Key, Strip<Key>::size> below{};
    if (labelling.count <= most_to_scan) {
        for (std::uint32_t index = 0; index < labelling.count; ++index) {
            const auto threshold = static_cast<Key>(labelling.thresholds[index]);
            for (std::size_t i = 0; i < below.size(); ++i) {
                below[i] += static_cast<Key>(threshold < strip.keys[i]);
            }
        }
    } else {
        for (Key step = std::bit_floor(labelling.count); step > 0; step /= 2) {
            for (std::size_t i = 0; i < below.size(); ++i) {
                below[i] += step * static_cast<Key>(labelling.thresholds[below[i] + step - 1] < strip.keys[i]);
            }
        }
    }
    const bool reversed = labelling.reversed;
    const Key last = labelling.count;
    for (std::size_t i = 0; i < count; ++i) {
        labels[i] = static_cast<Label>((reversed ? last - below[i] : below[i]) | (Key{strip.valid[i]} - 1));
    }
}

}  // namespace heddle::algorithms::kmeans
