#include "support/decimal_marks.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

#include "support/failure.hpp"
#include "support/numbers.hpp"

namespace heddle::cli {
namespace {

bool has_mark(std::string_view word, char mark) {
    return word.find(mark) != std::string_view::npos;
}

/// Such as 1,200, but not 0,125 or 1,25.
bool may_group_thousands(std::string_view word, char mark) {
    word.remove_prefix(word.find_first_not_of("+-"));
    const std::size_t place = word.find(mark);
    return place >= 1 && place <= 3 && word.front() != '0' && word.size() == place + 4 &&
           word.find_first_not_of("0123456789", place + 1) == std::string_view::npos;
}

bool shows_decimal_mark(std::string_view word, char mark) {
    return has_mark(word, mark) && number_with_either_mark(word) && !may_group_thousands(word, mark);
}

}  // namespace

bool is_word_for_missing(std::string_view word) {
    return std::ranges::any_of(std::array{"na", "n/a", "#n/a", "null", "*"}, [&](std::string_view name) {
        return std::ranges::equal(word, name, {}, [](unsigned char letter) { return std::tolower(letter); });
    });
}

std::optional<double> number_with_either_mark(std::string_view word) {
    if (const std::optional<double> value = parse_as<double>(without_plus(word));
        value || !has_mark(word, ',') || word.ends_with(',')) {
        return value;
    }
    std::string with_point(without_plus(word));
    std::ranges::replace(with_point, ',', '.');
    return parse_as<double>(with_point);
}

std::optional<double> DecimalMarks::number(std::string_view word) {
    const std::optional<double> value = number_with_either_mark(word);
    const auto note = [&](char mark, std::string& first, bool& is_decimal) {
        if (value && !is_decimal && has_mark(word, mark)) {
            first = first.empty() ? locate_(word) : first;
            is_decimal = !may_group_thousands(word, mark);
        }
    };
    note('.', first_with_point_, point_is_decimal_);
    note(',', first_with_comma_, comma_is_decimal_);
    if (expects_commas_ && first_in_hundreds_.empty() && value >= 100 && word.size() == 3) {
        first_in_hundreds_ = locate_(word);
    }
    return value;
}

void DecimalMarks::overhear(std::string_view word) {
    if (overheard_comma_.empty() && shows_decimal_mark(word, ',')) {
        overheard_comma_ = locate_(word);
    }
    overheard_point_ = overheard_point_ || shows_decimal_mark(word, '.');
}

void DecimalMarks::end_header() {
    first_with_point_.clear();
    point_is_decimal_ = false;
    if (std::exchange(comma_is_decimal_, false)) {
        header_has_comma_ = true;
        first_with_comma_.clear();
    }
}

std::string DecimalMarks::doubt() const {
    const bool has_point = !first_with_point_.empty();
    const bool others_have_commas = !overheard_comma_.empty() && !overheard_point_;
    if (first_with_comma_.empty()) {
        const std::string& sign = overheard_comma_.empty() ? first_in_hundreds_ : overheard_comma_;
        return has_point && !point_is_decimal_ && !overheard_point_ && !sign.empty()
                   ? fmt::format("{}, whose point may separate thousands, since {}", first_with_point_, sign)
                   : "";
    }
    if (has_point) {
        return fmt::format("{} with a comma, but {} with a point", first_with_comma_, first_with_point_);
    }
    return comma_is_decimal_ || header_has_comma_ || others_have_commas
               ? ""
               : first_with_comma_ + ", whose comma may mark decimals or thousands";
}

void DecimalMarks::check() const {
    if (const std::string cause = doubt(); !cause.empty()) {
        fail("{}. Write it with a decimal point and no separator of thousands", cause);
    }
}

}  // namespace heddle::cli
