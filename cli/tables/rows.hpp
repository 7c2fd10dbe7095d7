#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string_view>

#include "support/console.hpp"

namespace heddle::cli {

/// Gets a row and the number by which a person finds it, from 1. False stops the visit.
using RowVisitor = std::function<bool(const Row& row, std::uint64_t number)>;
/// Visits a table's rows from the first on, as often as it is called.
using Rows = std::function<void(const RowVisitor&)>;

/// Without blanks around it. Pasted text brings no-break spaces, and joined files bring byte-order marks.
std::string_view trimmed(std::string_view text);

/// Without the empty fields at its end.
std::size_t width_of(const Row& row);

}  // namespace heddle::cli
