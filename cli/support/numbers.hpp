// Numbers in text, read alike in every locale.
#pragma once

#include <charconv>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

namespace heddle::cli {

/// All of `text`, as std::from_chars reads it.
template <class T, class... Format>
std::optional<T> parse_as(std::string_view text, Format... format) {
    T value{};
    const char* first = text.data();
    const auto [end, error] = std::from_chars(first, first + text.size(), value, format...);
    return error == std::errc{} && end == first + text.size() ? std::optional(value) : std::nullopt;
}

inline std::string_view without_plus(std::string_view text) {
    return text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
}

/// A whole number keeps all its 64 bits, even if it is written with a point or an exponent.
using Number = std::variant<std::int64_t, std::uint64_t, double>;

/// Such as 7, -2, 0xff, 1.5, 1e-3, inf or nan.
std::optional<Number> parse_number(std::string_view text);

/// These refuse other text in the name of `option`.
double parse_real(std::string_view text, std::string_view option);
std::uint64_t parse_count(std::string_view text, std::string_view option, std::uint64_t least = 0,
                          std::uint64_t most = std::numeric_limits<std::uint64_t>::max());
/// Such as 4096, 512M or 1.5GB, in powers of 1024.
std::uint64_t parse_size(std::string_view text, std::string_view option);
/// Separated by commas.
std::vector<std::uint64_t> parse_counts(std::string_view text, std::string_view option);

}  // namespace heddle::cli
