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

inline std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t") + 1);
}

/// Without the empty fields at its end.
inline std::size_t width_of(const Row& row) {
    std::size_t width = row.size();
    while (width != 0 && trimmed(row[width - 1]).empty()) {
        --width;
    }
    return width;
}

}  // namespace heddle::cli
