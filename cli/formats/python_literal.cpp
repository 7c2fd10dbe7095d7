#include "formats/python_literal.hpp"

#include <algorithm>

namespace heddle::cli {
namespace {

using Kind = PythonLiteral::Kind;

constexpr int deepest_nesting = 32;

void skip_separators(std::string_view& rest) {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n,:"), rest.size()));
}

std::optional<PythonLiteral> take_string(std::string_view& rest) {
    for (std::size_t end = 1; end < rest.size(); end += rest[end] == '\\' ? 2 : 1) {
        if (rest[end] == rest.front()) {
            PythonLiteral string{Kind::string, rest.substr(1, end - 1), {}};
            rest.remove_prefix(end + 1);
            return string;
        }
    }
    return std::nullopt;
}

std::optional<PythonLiteral> take(std::string_view& rest, int depth) {
    skip_separators(rest);
    if (rest.empty() || depth > deepest_nesting) {
        return std::nullopt;
    }
    if (rest.front() == '\'' || rest.front() == '"') {
        return take_string(rest);
    }
    const std::size_t bracket = std::string_view("([{").find(rest.front());
    if (bracket == std::string_view::npos) {
        const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n,:)]}"));
        rest.remove_prefix(word.size());
        return word.empty() ? std::nullopt : std::optional(PythonLiteral{Kind::word, word, {}});
    }
    PythonLiteral sequence{Kind::sequence, rest, {}};
    rest.remove_prefix(1);
    for (skip_separators(rest); !rest.starts_with(")]}"[bracket]); skip_separators(rest)) {
        std::optional<PythonLiteral> item = take(rest, depth + 1);
        if (!item) {
            return std::nullopt;
        }
        sequence.items.push_back(std::move(*item));
    }
    rest.remove_prefix(1);
    sequence.text.remove_suffix(rest.size());
    return sequence;
}

}  // namespace

std::optional<PythonLiteral> PythonLiteral::parse(std::string_view source) {
    return take(source, 0);
}

const PythonLiteral* PythonLiteral::find(std::string_view key) const {
    for (std::size_t index = 0; index + 1 < items.size(); index += 2) {
        if (items[index].text == key) {
            return &items[index + 1];
        }
    }
    return nullptr;
}

}  // namespace heddle::cli
