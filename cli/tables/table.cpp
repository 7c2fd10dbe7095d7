#include "tables/table.hpp"

#include <limits>

#include "formats/gdal_module.hpp"
#include "support/decimal_marks.hpp"
#include "support/failure.hpp"
#include "tables/fields.hpp"
#include "tables/totals.hpp"

namespace heddle::cli {
namespace {

bool is_missing(std::string_view word) {
    return word.empty() || is_word_for_missing(word);
}

/// Reads the rows below the header, and throws a clause for one that is neither data nor harmless.
class ColumnReader {
public:
    ColumnReader(Table& table, const Row& wanted)
        : table_(table), header_(table.file.header), wanted_(wanted), values_(wanted.size()) {}

    void read() {
        if (table_.file.dialect.separator == ';') {
            marks_.expect_commas();
        }
        table_.file.rows([&](const Row& row, std::uint64_t number) {
            stop_if_interrupted();
            number_ = number;
            if (number > header_.number && width_of(row) != 0) {
                take(row);
            }
            return true;
        });
        if (table_.row_numbers.empty()) {
            fail("it has no row below its header. Export it again");
        }
        check_last_row();
        marks_.check();
        for (const std::vector<double>& values : values_) {
            const HostArray& column =
                table_.columns.emplace_back(HostArray::zeros(HEDDLE_TYPE_FLOAT64, {values.size()}));
            std::ranges::copy(values, column.as<double>().begin());
        }
    }

private:
    std::string locate(std::string_view word) const {
        constexpr std::size_t longest_quote = 60;
        return fmt::format("{} has \"{}\"", table_.file.place(number_), printable(word.substr(0, longest_quote)));
    }

    void take(const Row& row) {
        check_width(row);
        const auto has_word = [&](std::size_t column) {
            const std::string_view word = trimmed(row[column]);
            return !is_missing(word) && !number_in(word);
        };
        if (std::ranges::any_of(header_.columns, has_word) && is_heading(row)) {
            return;
        }
        if (!table_.file.vector) {  // GDAL gives numbers with a point, whatever a remark beside them has.
            for (const std::string& field : row) {
                marks_.overhear(plain_spelling(field));
            }
        }
        for (std::size_t index = 0; index < values_.size(); ++index) {
            values_[index].push_back(value_of(row, header_.columns[index]));
        }
        table_.row_numbers.push_back(number_);
        if (has_gaps(row, above_)) {  // Else the word may be a plot's name.
            refuse_total(row);
        }
        above_ = row;
    }

    void check_width(const Row& row) const {
        const std::size_t expected = header_.names.size();
        if (row.size() >= expected && width_of(row) <= expected) {
            return;
        }
        fail("{} has {}, but the header has {}. {}", table_.file.place(number_),
             counted(row.size() < expected ? row.size() : width_of(row), "field"), expected,
             row.size() < expected
                 ? "Complete the row, or remove it if it is no data"
                 : "Name every column, and put quotes around text or a decimal comma that holds the separator");
    }

    /// The header again, as where files were joined, or a row of units below it.
    bool is_heading(const Row& row) const {
        if (const auto columns = columns_in(row, wanted_)) {
            if (*columns != header_.columns) {
                fail("both {} and {} name the columns, in other places. Keep one table in the file",
                     table_.file.place(header_.number), table_.file.place(number_));
            }
            return true;
        }
        if (!table_.row_numbers.empty() || table_.file.has_geometry || !is_row_of_units(row, header_.columns)) {
            return false;
        }
        say(fmt::format("Left out a row of units: {}.", locate(row[header_.columns.front()])));
        return true;
    }

    double value_of(const Row& row, std::size_t column) {
        const std::string_view word = trimmed(row[column]);
        const std::optional<double> value = marks_.number(plain_spelling(word));
        if (!value && !is_missing(word)) {
            fail(
                "{} for {}, which is not a number. Write it as in -1234.5, with no unit and no separator of thousands, "
                "or leave it empty if it is missing",
                locate(word), header_.names[column]);
        }
        return value.value_or(std::numeric_limits<double>::quiet_NaN());
    }

    void refuse_total(const Row& row) const {
        if (const std::string_view label = label_of_total(row); !label.empty() && !table_.file.has_geometry) {
            fail("{}, so it seems to sum up other rows. Remove it", locate(label));
        }
    }

    void check_last_row() {
        number_ = table_.row_numbers.back();
        refuse_total(above_);
        for (std::size_t index = 0; index < values_.size() && !table_.file.has_geometry; ++index) {
            if (const std::size_t column = header_.columns[index]; ends_with_its_sum(values_[index])) {
                fail("{} for {}, which seems to sum up the rows above. Remove it", locate(above_[column]),
                     header_.names[column]);
            }
        }
    }

    Table& table_;
    const Header& header_;
    const Row& wanted_;
    std::vector<std::vector<double>> values_;
    std::uint64_t number_ = 0;
    Row above_;  ///< The latest row of data.
    DecimalMarks marks_{[this](std::string_view word) { return locate(word); }};
};

}  // namespace

Table Table::read(const std::string& name, const std::string& layer, const Row& wanted) {
    // Outside the try, since it fails with a whole message of its own.
    const os::Memory text = is_delimited_text(name) ? os::Memory::of_file(name) : os::Memory();
    try {
        Table table{.file = is_delimited_text(name) ? TableFile(name, text, wanted) : TableFile(name, layer, wanted)};
        ColumnReader(table, wanted).read();
        return table;
    } catch (const NoGdal&) {
        throw;
    } catch (const std::runtime_error& error) {
        stop_if_interrupted();
        fail("Cannot read \"{}\": {}.", name, error.what());
    }
}

}  // namespace heddle::cli
