// GDAL reads a table of x, y and value by taking any word for 0 and any "1 200" for 1, with no message.
#include <algorithm>
#include <utility>

#include "gdal/raster.hpp"
#include "support/failure.hpp"
#include "support/numbers.hpp"

namespace heddle::gdal {
namespace {

/// Cuts the next piece from `rest`, skipping empty ones.
std::string_view take(std::string_view& rest, std::string_view separators) {
    rest.remove_prefix(std::min(rest.find_first_not_of(separators), rest.size()));
    const std::string_view piece = rest.substr(0, rest.find_first_of(separators));
    rest.remove_prefix(piece.size());
    return piece;
}

std::vector<int> numeric_columns(std::string_view line, bool decimal_comma) {
    const std::string_view separators = decimal_comma || line.find(';') != std::string::npos ? " \t;" : " \t,";
    std::vector<int> columns;
    int column = 0;
    for (std::string word(take(line, separators)); !word.empty(); word = take(line, separators), ++column) {
        if (decimal_comma) {
            std::ranges::replace(word, ',', '.');
        }
        if (cli::parse_as<double>(cli::without_plus(word))) {
            columns.push_back(column);
        }
    }
    return columns;
}

/// The first row that has fewer than three numbers, or has them elsewhere than the rows above. Else it is empty.
std::string_view odd_row(std::string_view rest, bool decimal_comma) {
    std::vector<int> expected;
    bool may_be_heading = true;
    for (std::string_view line = take(rest, "\r\n"); !line.empty(); line = take(rest, "\r\n")) {
        if (line.starts_with('#') || line.starts_with('/') || line.find_first_not_of(" \t;,") == std::string::npos) {
            continue;
        }
        std::vector<int> columns = numeric_columns(line, decimal_comma);
        if (std::exchange(may_be_heading, false) && columns.size() < 3) {
            continue;
        }
        if (columns.size() < 3 || (!expected.empty() && columns != expected)) {
            return line;
        }
        expected = std::move(columns);
    }
    return {};
}

}  // namespace

void check_text_table(const char* name) {
    const TextFile file(name);
    const std::string_view with_points = odd_row(file.text(), false);
    const std::string_view with_commas = with_points.empty() ? with_points : odd_row(file.text(), true);
    if (!with_commas.empty()) {
        cli::fail(
            "{}, but each row needs x, y and a value, in the same columns as the rows above. Write plain numbers such "
            "as "
            "-1234.5, and leave out the rows that have no value",
            file.locate(with_points.data() > with_commas.data() ? with_points : with_commas));
    }
}

}  // namespace heddle::gdal
