#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace heddle::cli {

/// As much of Python's syntax as the header of a .npy file uses. It points into the text that it was parsed from.
struct PythonLiteral {
    enum class Kind : std::uint8_t { word, string, sequence };

    Kind kind = Kind::word;
    std::string_view text;             ///< A string's is without its quotes.
    std::vector<PythonLiteral> items;  ///< Of a list or tuple; a dictionary's keys and values take turns.

    static std::optional<PythonLiteral> parse(std::string_view source);

    /// A dictionary's value, or null.
    const PythonLiteral* find(std::string_view key) const;
};

}  // namespace heddle::cli
