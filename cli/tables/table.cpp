#include "tables/table.hpp"

#include <array>
#include <limits>

#include "formats/decimal_marks.hpp"
#include "formats/gdal_module.hpp"
#include "support/failure.hpp"
#include "tables/fields.hpp"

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
        if (!total_.empty()) {
            fail("its last row seems to sum up the others: {}. Remove that row", total_);
        }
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
        for (const std::string& field : row) {
            marks_.overhear(plain_spelling(field));
        }
        for (std::size_t index = 0; index < values_.size(); ++index) {
            values_[index].push_back(value_of(row, header_.columns[index]));
        }
        table_.row_numbers.push_back(number_);
        note_total(row);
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
        const auto is_number = [](const std::string& field) { return number_in(field).has_value(); };
        const auto starts_as_number = [&](std::size_t column) {
            return trimmed(row[column]).find_first_of("0123456789") < 2;
        };
        if (number_ != header_.number + 1 || std::ranges::any_of(row, is_number) ||
            std::ranges::any_of(header_.columns, starts_as_number)) {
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

    void note_total(const Row& row) {
        static constexpr std::array words{L"total", L"totals", L"grand total", L"sum", L"average", L"mean"};
        const std::string& label =
            *std::ranges::find_if(row, [](const std::string& field) { return !trimmed(field).empty(); });
        const std::wstring letters = os::without_case(trimmed(label).substr(0, trimmed(label).find(':')));
        total_ = std::ranges::find(words, letters) == words.end() ? "" : locate(label);
    }

    Table& table_;
    const Header& header_;
    const Row& wanted_;
    std::vector<std::vector<double>> values_;
    std::uint64_t number_ = 0;
    std::string total_;  ///< Where the latest row is labelled as one.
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
