#include "support/numbers.hpp"

#include <algorithm>
#include <cctype>
#include <cmath>
#include <string>

#include "support/failure.hpp"

namespace heddle::cli {
namespace {

std::optional<std::uint64_t> as_count(const Number& number) {
    if (const auto* count = std::get_if<std::uint64_t>(&number)) {
        return *count;
    }
    const auto* integer = std::get_if<std::int64_t>(&number);
    return integer != nullptr && *integer >= 0 ? std::optional<std::uint64_t>(*integer) : std::nullopt;
}

/// "-1500" for "-1.5e3". Empty for a real that is not whole, or far beyond 64 bits.
std::string as_plain_integer(std::string_view real) {
    const std::size_t mark = real.find_first_of("eE");
    std::string digits(real.substr(0, mark));
    const auto exponent =
        parse_as<std::int16_t>(mark == std::string_view::npos ? "0" : without_plus(real.substr(mark + 1)));
    std::int64_t zeros = exponent.value_or(0);
    if (const std::size_t point = digits.find('.'); point != std::string::npos) {
        digits.erase(point, 1);
        zeros -= std::ssize(digits) - static_cast<std::int64_t>(point);
    }
    for (; zeros < 0 && digits.size() > 1 && digits.ends_with('0'); ++zeros) {
        digits.pop_back();
    }
    return exponent && zeros >= 0 && zeros < 20 ? digits.append(zeros, '0') : "";
}

}  // namespace

std::optional<Number> parse_number(std::string_view text) {
    text = without_plus(text.substr(std::min(text.find_first_not_of(' '), text.size())));
    if (text.starts_with("0x")) {
        return parse_as<std::uint64_t>(text.substr(2), 16);
    }
    const std::optional<double> real = parse_as<double>(text);
    if (!real || (*real == 0 && std::signbit(*real))) {
        return real;
    }
    const std::string whole = as_plain_integer(text);
    if (auto integer = parse_as<std::int64_t>(whole)) {
        return integer;
    }
    if (auto large = parse_as<std::uint64_t>(whole)) {
        return large;
    }
    return real;
}

double parse_real(std::string_view text, std::string_view option) {
    const std::optional<Number> number = parse_number(text);
    if (!number) {
        refuse("{} must be a number such as -9999 or 0.5, but is \"{}\".", option, text);
    }
    return std::visit([](auto value) { return static_cast<double>(value); }, *number);
}

std::uint64_t parse_count(std::string_view text, std::string_view option, std::uint64_t least, std::uint64_t most) {
    const std::optional<Number> number = parse_number(text);
    const std::optional<std::uint64_t> count = number ? as_count(*number) : std::nullopt;
    if (!count || *count < least || *count > most) {
        const bool bounded = most != std::numeric_limits<std::uint64_t>::max();
        refuse("{} must be a whole number from {} {}, but is \"{}\".", option, least,
               bounded ? fmt::format("to {}", most) : "up", text);
    }
    return *count;
}

std::uint64_t parse_size(std::string_view text, std::string_view option) {
    const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
    std::string unit;
    for (const unsigned char letter : text.substr(end)) {
        unit.append(letter == ' ' ? 0 : 1, static_cast<char>(std::toupper(letter)));
    }
    double bytes = parse_as<double>(text.substr(0, end)).value_or(0);
    for (const std::string prefix : {"", "K", "M", "G", "T"}) {
        if ((unit == prefix || unit == prefix + "B" || unit == prefix + "IB") && bytes >= 1 && bytes < 0x1p63) {
            return static_cast<std::uint64_t>(bytes);
        }
        bytes *= 1024;
    }
    refuse("{} must be a size such as 512M or 2G, but is \"{}\".", option, text);
}

std::vector<std::uint64_t> parse_counts(std::string_view text, std::string_view option) {
    std::vector<std::uint64_t> counts;
    for (std::size_t first = 0; first <= text.size();) {
        const std::size_t end = std::min(text.find(',', first), text.size());
        counts.push_back(parse_count(text.substr(first, end - first), fmt::format("Each part of {}", option)));
        first = end + 1;
    }
    return counts;
}

}  // namespace heddle::cli
