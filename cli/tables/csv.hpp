// Delimited text. Its bytes pass through as they are, so any encoding that extends ASCII will do.
#pragma once

#include <string>
#include <string_view>

#include "tables/rows.hpp"

namespace heddle::cli {

inline constexpr std::string_view csv_separators = ",;\t|";
inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

/// A row's number is that of its first line. Blanks around a field are dropped, and a stray quote is text.
Rows csv_rows(std::string_view text, char separator);

/// With no line end. Text that a spreadsheet would run as a formula gets an apostrophe before it.
std::string csv_line(const Row& row, char separator);

}  // namespace heddle::cli
