#include "tables/header.hpp"

#include "support/decimal_marks.hpp"
#include "support/failure.hpp"
#include "support/os.hpp"
#include "tables/fields.hpp"

namespace heddle::cli {
namespace {

constexpr std::uint64_t most_rows_above_header = 1000;

/// Exact spellings win over others.
std::vector<std::size_t> places_of(const std::string& name, const Row& row) {
    const std::wstring letters = os::without_case(name);
    std::vector<std::size_t> exact;
    std::vector<std::size_t> alike;
    for (std::size_t column = 0; column < row.size(); ++column) {
        if (const std::string_view field = trimmed(row[column]); os::without_case(field) == letters) {
            (field == name ? exact : alike).push_back(column);
        }
    }
    return exact.empty() ? alike : exact;
}

bool has_numbers(const Row& row, const std::vector<std::size_t>& columns) {
    return std::ranges::all_of(columns,
                               [&](std::size_t column) { return column < row.size() && number_in(row[column]); });
}

bool looks_like_unit(std::string_view word) {
    constexpr std::size_t longest_symbol = 3;
    return !word.empty() && !is_word_for_missing(word) && !word.starts_with('#') &&
           word.find_first_of("0123456789") >= 2 &&
           (word.find_first_of("/%([") != std::string_view::npos ||
            (word.size() <= longest_symbol && word.find_first_of("-.?") == std::string_view::npos));
}

}  // namespace

bool Header::beats(const Header& other) const {
    return std::pair(!columns.empty(), names.size()) > std::pair(!other.columns.empty(), other.names.size());
}

std::optional<std::vector<std::size_t>> columns_in(const Row& row, const Row& wanted) {
    if (std::ranges::any_of(wanted, [&](const std::string& name) { return places_of(name, row).empty(); })) {
        return std::nullopt;
    }
    std::vector<std::size_t> columns;
    for (const std::string& name : wanted) {
        const std::vector<std::size_t> places = places_of(name, row);
        if (places.size() > 1) {
            fail("its columns {} and {} are both named \"{}\". Rename one", places[0] + 1, places[1] + 1, name);
        }
        columns.push_back(places.front());
    }
    return columns;
}

Header find_header(const Rows& rows, const Row& wanted) {
    Header best;
    rows([&](const Row& row, std::uint64_t number) {
        if (!best.columns.empty() && has_numbers(row, best.columns)) {
            return false;
        }
        Header candidate{.names = {row.begin(), row.begin() + static_cast<std::ptrdiff_t>(width_of(row))},
                         .number = number,
                         .columns = columns_in(row, wanted).value_or(std::vector<std::size_t>{})};
        if (candidate.beats(best)) {
            best = std::move(candidate);
        }
        return number <= most_rows_above_header;
    });
    return best;
}

bool is_row_of_units(const Row& row, const std::vector<std::size_t>& columns) {
    const auto is_number = [](const std::string& field) { return number_in(field).has_value(); };
    const auto is_dashes = [](const std::string& field) { return field.find_first_not_of("- ") == std::string::npos; };
    const auto has_unit = [&](std::size_t column) { return looks_like_unit(trimmed(row[column])); };
    return std::ranges::all_of(row, is_dashes) ||
           (std::ranges::none_of(row, is_number) && std::ranges::any_of(columns, has_unit));
}

}  // namespace heddle::cli
