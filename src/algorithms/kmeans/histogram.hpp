// What is known of the sorted cells, without a sort: a tree of bins that grows where a method needs to see more.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "algorithms/kmeans/key_scale.hpp"
#include "algorithms/kmeans/passes/passes.hpp"
#include "algorithms/kmeans/sources.hpp"
#include "algorithms/kmeans/wide.hpp"

namespace heddle::algorithms::kmeans {

/// Neighbouring bins of one parent, by their indices.
struct Siblings {
    std::uint32_t first = 0;
    std::uint32_t end = 0;

    std::uint32_t size() const { return end - first; }
};

/// A bin that holds at least one cell.
struct Bin {
    KeyRange keys;       ///< Of its least and its greatest cell.
    std::uint64_t rank;  ///< How many valid cells lie below it.
    std::uint64_t count;
    Wide above;  ///< The sum of its keys' distances from the least.
    Siblings children;

    std::uint64_t end_rank() const { return rank + count; }
    bool is_point() const { return keys.low == keys.high; }
};

/// The ranks at which the clusters start, and last the count of valid cells. Each lies between two bins.
using Cuts = std::vector<std::uint64_t>;

/// With those for keys that the sample missed, this many bins still fit in a GPU's shared memory.
constexpr std::uint32_t fast_bins = 1408;

class Histogram {
public:
    /// A part of a leaf, and the bins to give it.
    struct Piece {
        std::uint32_t leaf;
        KeyRange keys;
        std::uint64_t bins;
    };

    /// The tally of a root bin, whose offsets count from `origin`.
    struct RootTally {
        std::uint64_t origin;
        std::uint64_t count;
        Wide sum;
        std::array<std::uint64_t, 3> squares;
    };

    /// Takes the first pass, with about `bins` bins.
    Histogram(core::Queue& queue, Passes& passes, const ResidentCells& cells, std::uint32_t bins, Copies copies);
    Histogram(const Histogram&) = delete;
    Histogram& operator=(const Histogram&) = delete;

    const KeyScale& scale() const { return scale_; }
    std::uint64_t valid() const { return bins_.empty() ? 0 : bins_[roots_.end - 1].end_rank(); }
    std::uint32_t passes_taken() const { return passes_taken_; }
    Siblings roots() const { return roots_; }
    const std::vector<RootTally>& root_tallies() const { return root_tallies_; }
    std::uint32_t size() const { return static_cast<std::uint32_t>(bins_.size()); }
    const Bin& operator[](std::uint32_t index) const { return bins_[index]; }
    std::span<const Bin> operator[](Siblings range) const {
        return std::span(bins_).subspan(range.first, range.size());
    }

    /// Gives leaves their children, in one pass. `pieces` ascend, and cover each of their leaves. `likely` are the
    /// ascending bins in which these and the next splits should lie: if they hold few cells, those are copied out, so
    /// that later passes read less.
    void split(std::span<const Piece> pieces, std::span<const std::uint32_t> likely);

    /// The first of `range` that has a key of `key` or more, or its end.
    std::uint32_t first_reaching(Siblings range, std::uint64_t key) const;

    /// The key of the first cell after a cut, and of the last before one.
    std::uint64_t key_after(std::uint64_t cut) const;
    std::uint64_t key_before(std::uint64_t cut) const;
    KeyRange keys_between(std::uint64_t first_cut, std::uint64_t end_cut) const {
        return {key_after(first_cut), key_before(end_cut)};
    }

    /// Visits, in ascending order, the fewest bins that make up the cells between two cuts.
    template <class Visit>
    void for_each_between(std::uint64_t first_rank, std::uint64_t end_rank, const Visit& visit) const {
        descend(roots_, first_rank, end_rank, visit);
    }

private:
    template <class Visit>
    void descend(Siblings range, std::uint64_t first_rank, std::uint64_t end_rank, const Visit& visit) const {
        const std::span<const Bin> bins = (*this)[range];
        for (auto bin = std::ranges::upper_bound(bins, first_rank, {}, &Bin::end_rank);
             bin != bins.end() && bin->rank < end_rank; ++bin) {
            if (bin->rank >= first_rank && bin->end_rank() <= end_rank) {
                visit(*bin);
            } else {
                descend(bin->children, first_rank, end_rank, visit);
            }
        }
    }

    const Bin& leaf_at(std::uint64_t rank) const;
    const ResidentCells& source_for(std::span<const Piece> pieces, std::span<const std::uint32_t> likely);
    /// Returns the rank after the last.
    std::uint64_t append(const Window& window, std::span<const Tally> tallies, std::uint64_t rank);

    Passes& passes_;
    Sources sources_;
    KeyScale scale_;
    WindowTable first_table_;
    std::vector<std::uint64_t> first_counts_;
    std::vector<Bin> bins_;
    Siblings roots_;
    std::vector<RootTally> root_tallies_;
    std::uint32_t passes_taken_ = 1;
};

}  // namespace heddle::algorithms::kmeans
