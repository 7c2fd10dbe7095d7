#include "tables/totals.hpp"

#include <array>
#include <cmath>

#include "support/os.hpp"

namespace heddle::cli {

std::string_view label_of_total(const Row& row) {
    static constexpr std::array words{L"total",   L"totals", L"subtotal", L"grand total", L"sum",
                                      L"average", L"avg",    L"mean",     L"median",      L"count"};
    for (const std::string& field : row) {
        if (const std::string_view label = trimmed(field); !label.empty()) {
            const std::wstring letters = os::without_case(label.substr(0, label.find(':')));
            return std::ranges::find(words, letters) == words.end() ? "" : label;
        }
    }
    return "";
}

bool has_gaps(const Row& row, const Row& above) {
    for (std::size_t column = 0; column < std::min(row.size(), above.size()); ++column) {
        if (trimmed(row[column]).empty() && !trimmed(above[column]).empty()) {
            return true;
        }
    }
    return false;
}

bool ends_with_its_sum(std::span<const double> values) {
    constexpr double rounding = 1e-3;  // A spreadsheet adds the values before it rounds them for show.
    constexpr double least_terms = 5;
    double sum = 0;
    double greatest = 0;
    for (const double value : values.first(values.size() - 1)) {
        if (std::isfinite(value)) {
            sum += value;
            greatest = std::max(greatest, std::abs(value));
        }
    }
    return std::abs(sum) > least_terms * greatest && std::abs(values.back() - sum) <= rounding * std::abs(sum);
}

}  // namespace heddle::cli
