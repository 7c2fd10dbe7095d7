// Numbers as spreadsheets show them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace heddle::cli {

/// Without blanks around it, with a plain minus, and without separators of thousands where they can be nothing else:
/// 1,234.5, 1.234,5 and 1 234, but not 1,234.
std::string plain_spelling(std::string_view field);

/// With either decimal mark.
std::optional<double> number_in(std::string_view field);

}  // namespace heddle::cli
