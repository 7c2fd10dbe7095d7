#include "tables/fields.hpp"

#include "support/decimal_marks.hpp"
#include "tables/rows.hpp"

namespace heddle::cli {
namespace {

constexpr std::string_view typographic_minus = "\u2212";

std::size_t leading_digits(std::string_view text) {
    return std::min(text.find_first_not_of("0123456789"), text.size());
}

/// Nothing unless `separator` surely parts thousands in a number with no sign.
std::optional<std::string> ungrouped(std::string_view text, std::string_view separator) {
    const std::size_t first = leading_digits(text);
    if (first == 0 || first > 3 || text.starts_with('0') || !text.substr(first).starts_with(separator)) {
        return std::nullopt;
    }
    std::string digits(text.substr(0, first));
    for (text.remove_prefix(first); text.starts_with(separator); text.remove_prefix(3)) {
        text.remove_prefix(separator.size());
        if (leading_digits(text) != 3) {
            return std::nullopt;
        }
        digits += text.substr(0, 3);
    }
    const bool has_fraction = text.find_first_of(".,") == 0 && leading_digits(text.substr(1)) + 1 == text.size();
    const bool may_mark_decimals = separator == "." || separator == ",";
    return has_fraction || (text.empty() && !may_mark_decimals) ? std::optional(digits.append(text)) : std::nullopt;
}

}  // namespace

std::string plain_spelling(std::string_view field) {
    field = trimmed(field);
    const std::size_t sign = field.starts_with(typographic_minus) ? typographic_minus.size()
                             : field.starts_with('-')             ? 1
                                                                  : 0;
    field.remove_prefix(sign);
    std::string spelling(sign == 0 ? 0 : 1, '-');
    for (const std::string_view separator : {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"}) {
        if (const std::optional<std::string> digits = ungrouped(field, separator)) {
            return spelling.append(*digits);
        }
    }
    return spelling.append(field);
}

std::optional<double> number_in(std::string_view field) {
    return number_with_either_mark(plain_spelling(field));
}

}  // namespace heddle::cli
