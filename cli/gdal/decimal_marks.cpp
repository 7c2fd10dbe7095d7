#include "gdal/decimal_marks.hpp"

#include <algorithm>
#include <string>

#include "support/failure.hpp"
#include "support/numbers.hpp"

namespace heddle::gdal {
namespace {

using cli::fail;

bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

std::optional<double> parse(std::string_view word) {
    return cli::parse_as<double>(cli::without_plus(word));
}

/// Such as 1,200, but not 0,125 or 1,25.
bool may_group_thousands(std::string_view word) {
    word.remove_prefix(word.find_first_not_of("+-"));
    const std::size_t comma = word.find(',');
    return comma >= 1 && comma <= 3 && word.front() != '0' && word.size() == comma + 4 &&
           std::ranges::all_of(word.substr(comma + 1), is_digit);
}

}  // namespace

std::optional<double> DecimalMarks::number(std::string_view word) {
    if (const std::optional<double> value = parse(word)) {
        if (first_with_point_.empty() && word.find('.') != std::string_view::npos) {
            first_with_point_ = word;
        }
        return value;
    }
    std::string with_point(word);
    std::ranges::replace(with_point, ',', '.');
    const std::optional<double> value = word.ends_with(',') ? std::nullopt : parse(with_point);
    if (value) {
        first_with_comma_ = first_with_comma_.empty() ? word : first_with_comma_;
        comma_is_decimal_ = comma_is_decimal_ || !may_group_thousands(word);
    }
    return value;
}

void DecimalMarks::end_header() {
    first_with_point_ = {};
    if (comma_is_decimal_) {
        first_with_comma_ = {};
    }
}

void DecimalMarks::check(const TextFile& file) const {
    if (first_with_comma_.empty()) {
        return;
    }
    constexpr const char* remedy = "Write it with a decimal point and no separator of thousands";
    if (!first_with_point_.empty()) {
        fail("{} with a comma, but {} with a point. {}", file.locate(first_with_comma_), file.locate(first_with_point_),
             remedy);
    }
    if (!comma_is_decimal_) {
        fail("{}, whose comma may mark decimals or thousands. {}", file.locate(first_with_comma_), remedy);
    }
}

}  // namespace heddle::gdal
