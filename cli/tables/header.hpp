#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tables/rows.hpp"

namespace heddle::cli {

struct Header {
    Row names;
    std::uint64_t number = 0;          ///< Of its row.
    std::vector<std::size_t> columns;  ///< Where each wanted name stands. Empty if no row has them all.

    /// Whether it is a better guess than `other`, which was found with another separator.
    bool beats(const Header& other) const;
};

/// Where each of `wanted` stands in the row, in any letter case. Throws if one may mean two columns.
std::optional<std::vector<std::size_t>> columns_in(const Row& row, const Row& wanted);

/// The first row with the wanted names, unless a wider one has them too before the numbers start: the first was then
/// a title. Failing that, the row that looks most like a header, for a message to show.
Header find_header(const Rows& rows, const Row& wanted);

/// Such as "m, m, t/ha", but not a row of data with a remark or a spreadsheet's error in place of its numbers.
bool is_row_of_units(const Row& row, const std::vector<std::size_t>& columns);

}  // namespace heddle::cli
