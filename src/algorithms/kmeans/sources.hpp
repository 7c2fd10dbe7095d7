#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "algorithms/kmeans/passes/passes.hpp"

namespace heddle::algorithms::kmeans {

/// The valid cells that lie in a range of keys.
struct Slice {
    KeyRange keys;
    std::uint64_t rank;  ///< How many lie below.
    std::uint64_t count;
};

/// How many cells Sources can hold at once, of `count`.
std::uint64_t most_cells_copied(const core::Queue& queue, Copies copies, std::uint64_t count);

/// Keeps copies of some of the cells, so that the passes after the first read few.
class Sources {
public:
    Sources(core::Queue& queue, Passes& passes, const ResidentCells& cells, Copies copies)
        : queue_(queue), passes_(passes), cells_(cells), copies_(copies) {}

    /// Its bins are the order of a copy of all the cells.
    void take_first_pass(const WindowTable& first_table, std::span<const std::uint64_t> counts);

    /// Cells that include those in the `needed` ranges, which lie in the first pass's bins `roots`. The next passes
    /// should need only `likely`. All three ascend.
    const ResidentCells& covering(std::span<const KeyRange> needed, std::span<const Slice> roots,
                                  std::span<const Slice> likely);

private:
    /// Cells, and the keys for which they are all that there is.
    struct Extract {
        ResidentCells cells;
        std::vector<KeyRange> covered;

        bool covers(const KeyRange& keys) const;
    };

    /// Empty if memory is short, since a copy only saves time.
    std::optional<ResidentCells> room_for(std::uint64_t count) const;
    std::optional<Extract> extract(const ResidentCells& source, std::span<const Slice> slices) const;
    std::optional<Extract> take_from_full_copy(std::span<const Slice> roots) const;
    bool is_full_copy_due() const;
    void make_full_copy();

    core::Queue& queue_;
    Passes& passes_;
    const ResidentCells& cells_;
    Copies copies_;
    std::optional<Extract> extract_;
    std::optional<ResidentCells> full_copy_;
    const WindowTable* first_table_ = nullptr;
    std::span<const std::uint64_t> first_counts_;
    std::uint32_t full_reads_ = 0;
};

}  // namespace heddle::algorithms::kmeans
