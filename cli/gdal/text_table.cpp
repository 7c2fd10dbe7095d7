#include "gdal/text_table.hpp"

#include <cpl_conv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <string>

#include "gdal/text_file.hpp"
#include "support/decimal_marks.hpp"
#include "support/failure.hpp"

namespace heddle::gdal {
namespace {

using cli::fail;
using Words = std::vector<std::string_view>;

/// Leaves out empty pieces.
Words split(std::string_view text, std::string_view separators) {
    Words pieces;
    for (std::size_t first = 0; (first = text.find_first_not_of(separators, first)) != std::string_view::npos;) {
        pieces.push_back(text.substr(first, text.find_first_of(separators, first) - first));
        first += pieces.back().size();
    }
    return pieces;
}

bool has_no_row(std::string_view line) {
    return line.starts_with('#') || line.starts_with('/') || line.find_first_not_of(" \t;,") == std::string_view::npos;
}

/// The column with one of the names that GDAL knows for a coordinate, or the count of names.
std::size_t column_named(const Words& names, const char* letter, const char* angle, const char* distance) {
    const auto found = std::ranges::find_if(names, [&](std::string_view quoted) {
        const Words words = split(quoted, " \"");
        const std::string name(words.empty() ? "" : words.front());
        return EQUAL(name.c_str(), letter) || STARTS_WITH_CI(name.c_str(), angle) ||
               STARTS_WITH_CI(name.c_str(), distance);
    });
    return found - names.begin();
}

}  // namespace

TextTable::TextTable(const char* name) {
    // GDAL unpacks a table with this ending by itself.
    const bool is_packed = EQUAL(CPLGetExtension(name), "gz") && !STARTS_WITH(name, "/vsigzip/");
    const TextFile file(((is_packed ? "/vsigzip/" : "") + std::string(name)).c_str());
    Words lines = split(file.text(), "\r\n");
    std::erase_if(lines, has_no_row);
    if (!lines.empty() && split(lines.front(), " \t;,").front().find_first_of("0123456789+-.") != 0) {
        const bool is_delimited = lines.front().find_first_of("\t;,") != std::string_view::npos;
        const Words names = split(lines.front(), is_delimited ? "\t;," : " ");
        if (is_delimited && names.size() > 3) {
            fail(
                "it has the {} columns {}, but a grid has three: x, y and a value. To zone its rows as points, name "
                "their values with --columns",
                names.size(), fmt::join(names, ", "));
        }
        const std::size_t x = column_named(names, "x", "lon", "east");
        const std::size_t y = column_named(names, "y", "lat", "north");
        if (std::max(x, y) < std::min<std::size_t>(names.size(), 3)) {
            x_column_ = x;
            y_column_ = y;
        }
        lines.erase(lines.begin());
    }

    cli::DecimalMarks marks([&](std::string_view word) { return file.locate(word); });
    for (const std::string_view line : lines) {
        // A comma separates columns, unless blanks or semicolons alone give three.
        Words words = split(line, " \t;");
        if (line.find(';') == std::string_view::npos && (words.size() != 3 || words[0].ends_with(','))) {
            words = split(line, " \t,");
        }
        std::array<double, 3>& row = rows_.emplace_back();
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::optional<double> value = words.size() == row.size() ? marks.number(words[column]) : std::nullopt;
            if (!value) {
                fail(
                    "{}, but each row must be three numbers: x, y and a value. Write them as in -1234.5, with no "
                    "decimal comma between commas and no separator of thousands, and leave out other columns and the "
                    "rows that have no value",
                    file.locate(line));
            }
            row[column] = *value;
        }
    }
    marks.check();
}

void TextTable::read(const std::array<double, 6>& transform, std::uint64_t width, std::uint64_t height,
                     double* cells) const {
    std::fill_n(cells, width * height, std::numeric_limits<double>::quiet_NaN());
    for (const std::array<double, 3>& row : rows_) {
        const double x = row[x_column_];
        const double y = row[y_column_];
        const double across = std::floor((x - transform[0]) / transform[1]);
        const double down = std::floor((y - transform[3]) / transform[5]);
        const bool is_inside =
            across >= 0 && across < static_cast<double>(width) && down >= 0 && down < static_cast<double>(height);
        if (!is_inside) {
            fail("x = {}, y = {} is outside the grid that GDAL found. Put the columns in the order x, y, value", x, y);
        }
        double& cell = cells[(static_cast<std::uint64_t>(down) * width) + static_cast<std::uint64_t>(across)];
        if (!std::isnan(cell)) {
            fail("it has two rows for the cell at x = {}, y = {}. Keep one of them", x, y);
        }
        cell = row[3 - x_column_ - y_column_];
    }
}

}  // namespace heddle::gdal
