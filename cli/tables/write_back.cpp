#include "tables/write_back.hpp"

#include <cmath>

#include "formats/gdal_module.hpp"
#include "formats/sheet.hpp"
#include "support/decimal_marks.hpp"
#include "support/failure.hpp"
#include "tables/csv.hpp"
#include "tables/fields.hpp"

namespace heddle::cli {
namespace {

using Zones = std::span<const std::int32_t>;

bool is_sheet(const Path& path) {
    return extension_of(path) == ".xlsx" || extension_of(path) == ".ods";
}

/// One that the table has is kept, since it may be the user's own.
std::string name_for_zones(const Row& names) {
    const auto is_taken = [&](const std::string& name) {
        return std::ranges::any_of(
            names, [&](const std::string& own) { return os::without_case(trimmed(own)) == os::without_case(name); });
    };
    std::string name = "zone";
    for (int number = 2; is_taken(name); ++number) {
        name = fmt::format("zone_{}", number);
    }
    if (name != "zone") {
        say(fmt::format("The table has a column named zone already, so the new one is {}.", name));
    }
    return name;
}

void for_each_zoned_row(const Table& table, Zones zones, const std::function<void(Row)>& take) {
    std::size_t cell = 0;
    table.file.rows([&](const Row& row, std::uint64_t number) {
        if (number == table.row_numbers[cell]) {
            Row zoned = row;
            zoned.resize(table.file.header.names.size());
            zoned.push_back(zones[cell] == 0 ? "" : std::to_string(zones[cell]));
            take(std::move(zoned));
            ++cell;
        }
        return cell < zones.size();
    });
}

/// A spreadsheet opens a .csv file of tabs as one column, so it gets them only if the input was such a file too.
char separator_for(const Path& path, const TableFile& file) {
    if (extension_of(path) == ".tsv") {
        return '\t';
    }
    const bool becomes_csv = extension_of(path) == ".csv" && extension_of(file.files.front()) != ".csv";
    return becomes_csv && file.dialect.separator == '\t' ? ',' : file.dialect.separator;
}

void write_text(Outputs& outputs, const Path& path, const Table& table, const Row& names, Zones zones) {
    const Dialect& dialect = table.file.dialect;
    const char separator = separator_for(path, table.file);
    std::string text(dialect.has_byte_order_mark ? byte_order_mark : "");
    const auto add = [&](const Row& row) { text += csv_line(row, separator) + dialect.line_end; };
    add(names);
    for_each_zoned_row(table, zones, add);
    outputs.write(path, {std::as_bytes(std::span(text))});
}

/// Such as 007, +4930123, the plot 3E12 or a serial number of twenty digits, which would not survive as a number.
bool is_code(std::string_view word) {
    constexpr std::size_t most_digits = 15;
    word.remove_prefix(word.starts_with('-') ? 1 : 0);
    if (word.find_first_of(".,+-") != std::string_view::npos) {
        return word.starts_with('+');
    }
    return (word.size() > 1 && word.starts_with('0')) || word.size() > most_digits ||
           word.find_first_of("eE") != std::string_view::npos;
}

bool has_only_numbers(const std::vector<Row>& rows, std::size_t column) {
    DecimalMarks marks([](std::string_view word) { return std::string(word); });
    for (const Row& row : rows) {
        if (const std::string_view word = trimmed(row[column]);
            !word.empty() && (is_code(word) || !std::isfinite(marks.number(word).value_or(NAN)))) {
            return false;
        }
    }
    return marks.doubt().empty();
}

void write_sheet(Outputs& outputs, const Path& path, const Table& table, const Row& names, Zones zones) {
    std::vector<Row> rows;
    for_each_zoned_row(table, zones, [&](Row row) { rows.push_back(std::move(row)); });
    std::vector<heddle_type> types(names.size(), HEDDLE_TYPE_NONE);
    const std::vector<std::size_t>& zoned = table.file.header.columns;
    for (std::size_t column = 0; column < names.size(); ++column) {
        if (std::ranges::find(zoned, column) != zoned.end() || has_only_numbers(rows, column)) {
            types[column] = HEDDLE_TYPE_FLOAT64;
        }
        for (Row& row : rows) {
            if (std::string& field = row[column]; types[column] == HEDDLE_TYPE_FLOAT64) {
                const double value = number_in(field).value_or(NAN);
                field = std::isfinite(value) ? fmt::format("{}", value) : "";
            } else if (field.starts_with("of:=") && extension_of(path) == ".ods") {
                field = fmt::format("'{}", field);  // GDAL would write it as a formula.
            }
        }
    }
    const Sheet sheet(names, types, rows);
    write_encoded(outputs, path, [&](heddle_receiver receiver) { return gdal().encode_sheet(sheet.get(), receiver); });
}

void write_features(Outputs& outputs, const Path& path, const Table& table, const std::string& field, Zones zones) {
    std::vector<std::int32_t> of_rows(table.row_numbers.back());
    for (std::size_t cell = 0; cell < zones.size(); ++cell) {
        of_rows[table.row_numbers[cell] - 1] = zones[cell];
    }
    write_encoded(outputs, path, [&](heddle_receiver receiver) {
        return gdal().encode_features(table.file.vector.get(), field.c_str(), of_rows.data(), of_rows.size(), receiver);
    });
}

}  // namespace

void check_can_write_back(const Table& table, const Path& path) {
    constexpr std::size_t most_rows_in_sheet = (1 << 20) - 1;  // Spreadsheets drop the rest as they open the file.
    if (is_sheet(path) && table.row_numbers.size() > most_rows_in_sheet) {
        refuse("A sheet holds {} rows, but the table has {}. End -o in .csv.", most_rows_in_sheet,
               table.row_numbers.size());
    }
    if (is_delimited_text(path) || is_sheet(path)) {
        return;
    }
    if (!table.file.has_geometry) {
        refuse(
            "A table with no geometry is written back as .csv, .tsv, .txt, .xlsx or .ods, or its zones as .npy, but -o "
            "is \"{}\". ogr2ogr can make features of it.",
            path.string());
    }
    if (const char* problem = gdal().check_vector_format(path.filename().c_str())) {
        refuse("-o cannot be \"{}\": {}.", path.string(), problem);
    }
}

void write_back(Outputs& outputs, const Path& path, const Table& table, Zones zones) {
    Row names = table.file.header.names;
    names.push_back(name_for_zones(names));
    if (is_delimited_text(path)) {
        write_text(outputs, path, table, names, zones);
    } else if (is_sheet(path)) {
        write_sheet(outputs, path, table, names, zones);
    } else {
        write_features(outputs, path, table, names.back(), zones);
    }
}

}  // namespace heddle::cli
