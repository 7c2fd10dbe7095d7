#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "algorithms/cells/stack.hpp"
#include "algorithms/zones/sums.hpp"

namespace heddle::algorithms::zones {

/// What lies in each zone. Cells are added one by one, so the bytes do not depend on where chunks end.
class Statistics {
public:
    /// As heddle_statistics_info describes it.
    struct Table {
        std::vector<std::uint64_t> counts;
        std::vector<double> areas;
        std::vector<double> means;
        std::vector<double> deviations;
        std::vector<double> minima;
        std::vector<double> maxima;
    };

    Statistics(std::uint32_t zones, std::uint32_t bands);

    /// A chunk that is refused adds nothing.
    void add(const Stack& chunk, const core::Array& labels, const std::optional<core::Array>& cell_areas);

    std::uint32_t zones() const { return static_cast<std::uint32_t>(areas_.size()); }
    std::uint32_t bands() const { return bands_; }
    /// Its vectors never move.
    const Table& table();

private:
    void check_chunk(const Stack& chunk, const core::Array& labels) const;
    void add_cell(std::int32_t zone, const double* row, double area);

    std::uint32_t bands_;
    std::vector<CompensatedSum> areas_;
    std::vector<Moments> moments_;
    Table table_;
    bool is_table_current_ = false;
};

}  // namespace heddle::algorithms::zones
