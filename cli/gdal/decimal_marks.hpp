#pragma once

#include <optional>
#include <string_view>

#include "gdal/text_file.hpp"

namespace heddle::gdal {

/// Reads one file's numbers with either decimal mark, and keeps what shows whether a comma is one.
class DecimalMarks {
public:
    std::optional<double> number(std::string_view word);
    /// A header is often typed apart from the cells, and with another mark.
    void end_header();
    /// Throws if the marks are mixed, or if every comma may separate thousands. The words were parts of `file`.
    void check(const TextFile& file) const;

private:
    std::string_view first_with_point_;
    std::string_view first_with_comma_;
    bool comma_is_decimal_ = false;
};

}  // namespace heddle::gdal
