#include "core/source/tokens.hpp"

#include <algorithm>
#include <string>

namespace heddle::core {
namespace {

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

std::size_t length_through(std::string_view text, std::string_view closer, std::size_t from) {
    const std::size_t found = text.find(closer, from);
    return found == std::string_view::npos ? text.size() : found + closer.size();
}

std::size_t splice_length(std::string_view text) {
    if (text.starts_with("\\\n")) {
        return 2;
    }
    return text.starts_with("\\\r\n") ? 3 : 0;
}

// Of one blank, spliced line end or comment; 0 if the text starts with none. A line's end is not a blank.
std::size_t blank_length(std::string_view text) {
    switch (text.front()) {
        case ' ':
        case '\t':
        case '\r':
        case '\f':
        case '\v': return 1;
        case '\\': return splice_length(text);
        default: break;
    }
    if (text.starts_with("/*")) {
        return length_through(text, "*/", 2);
    }
    std::size_t length = 0;
    if (text.starts_with("//")) {
        while (length < text.size() && text[length] != '\n') {
            length += std::max<std::size_t>(splice_length(text.substr(length)), 1);
        }
    }
    return length;
}

// An unclosed one, as in `#error don't`, ends with its line.
std::size_t quoted_length(std::string_view text) {
    std::size_t length = 1;
    while (length < text.size() && text[length] != '\n') {
        if (text[length] == text.front()) {
            return length + 1;
        }
        length += text[length] == '\\' ? std::max<std::size_t>(splice_length(text.substr(length)), 2) : 1;
    }
    return std::min(length, text.size());
}

std::size_t word_length(std::string_view text) {
    const bool is_number = is_digit(text.front());
    std::size_t length = 1;
    while (length < text.size() && (is_word_character(text[length]) || (is_number && text[length] == '\''))) {
        ++length;
    }
    const std::string_view word = text.substr(0, length);
    const bool opens_raw_string = text.substr(length).starts_with('"') &&
                                  (word == "R" || word == "u8R" || word == "uR" || word == "UR" || word == "LR");
    if (opens_raw_string) {
        const std::size_t body = length_through(text, "(", length);
        std::string closer = ")";
        closer.append(text.substr(length + 1, body - length - 2)).push_back('"');
        return length_through(text, closer, body);
    }
    return length;
}

std::size_t token_length(std::string_view text) {
    if (is_word_character(text.front())) {
        return word_length(text);
    }
    if (text.front() == '"' || text.front() == '\'') {
        return quoted_length(text);
    }
    return text.starts_with("::") ? 2 : 1;
}

}  // namespace

bool is_word_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$' ||
           static_cast<unsigned char>(c) >= 0x80;
}

bool Token::is_word() const {
    return !is_digit(text.front()) && std::ranges::all_of(text, is_word_character);
}

std::vector<Token> tokenize(std::string_view text) {
    std::vector<Token> tokens;
    std::uint32_t directives = 0;
    std::uint32_t directive = 0;
    bool starts_line = true;
    while (!text.empty()) {
        if (text.front() == '\n') {
            directive = 0;
            starts_line = true;
            text.remove_prefix(1);
        } else if (const std::size_t blank = blank_length(text); blank != 0) {
            text.remove_prefix(blank);
        } else {
            if (starts_line && text.front() == '#') {
                directive = ++directives;
            }
            starts_line = false;
            tokens.push_back({text.substr(0, token_length(text)), directive});
            text.remove_prefix(tokens.back().text.size());
        }
    }
    return tokens;
}

}  // namespace heddle::core
