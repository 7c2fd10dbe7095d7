#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace heddle::core {

/// A word, a number, a literal, "::" or one other character. `text` lies inside the text that was split.
struct Token {
    std::string_view text;
    /// Which preprocessor directive it is part of, from 1; 0 outside any.
    std::uint32_t directive = 0;

    bool is_word() const;
    bool operator==(std::string_view other) const { return text == other; }
};

/// Letters, digits, '_', '$' and every byte of a character beyond ASCII, in any locale.
bool is_word_character(char c);

/// Splits C++ text, dropping comments. It expands no macro and keeps both sides of an #if.
std::vector<Token> tokenize(std::string_view text);

}  // namespace heddle::core
