// Rows that sum up others, which would be zoned as very large values.
#pragma once

#include <span>

#include "tables/rows.hpp"

namespace heddle::cli {

/// Its first field that is not empty, if that is a word such as "Total" or "Mean:". Else empty.
std::string_view label_of_total(const Row& row);

/// Whether it leaves empty a field that the row above fills.
bool has_gaps(const Row& row, const Row& above);

/// Whether the last value is the sum of so many others that it can be no accident.
bool ends_with_its_sum(std::span<const double> values);

}  // namespace heddle::cli
