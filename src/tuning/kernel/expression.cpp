#include "tuning/kernel/expression.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "core/error.hpp"
#include "core/source/tokens.hpp"

namespace heddle::tuning {
namespace {

using namespace std::string_view_literals;

/// It also bounds the parser's recursion.
constexpr std::size_t most_characters = 1000;

struct Operator {
    std::string_view text;
    int precedence;
};

// One that begins another comes after it.
constexpr auto operators = std::to_array<Operator>({{"||", 1},
                                                    {"&&", 2},
                                                    {"==", 3},
                                                    {"!=", 3},
                                                    {"<=", 4},
                                                    {">=", 4},
                                                    {"<", 4},
                                                    {">", 4},
                                                    {"+", 5},
                                                    {"-", 5},
                                                    {"*", 6},
                                                    {"/", 6},
                                                    {"%", 6}});

}  // namespace

std::optional<std::int64_t> whole_number_in(std::string_view text) {
    std::int64_t number = 0;
    std::from_chars(text.begin(), text.end(), number);
    return std::to_string(number) == text ? std::optional(number) : std::nullopt;
}

class Expression::Parser {
public:
    Parser(Expression& result, std::string_view text, std::span<const std::string> names)
        : result_(result), rest_(text), names_(names) {}

    void parse() {
        do {
            result_.roots_.push_back(binary(1));
        } while (take(","));
        if (!rest_.empty()) {
            refuse("an operator");
        }
    }

private:
    [[noreturn]] void refuse(std::string_view expected) const {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} needs {} {}.", result_.title_, expected,
                   rest_.empty() ? "at its end" : fmt::format("at \"{}\"", rest_));
    }

    void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

    bool take(std::string_view text) {
        skip_spaces();
        const bool is_there = rest_.starts_with(text);
        rest_.remove_prefix(is_there ? text.size() : 0);
        return is_there;
    }

    std::size_t add(Node node) {
        result_.nodes_.push_back(std::move(node));
        return result_.nodes_.size() - 1;
    }

    std::size_t binary(int least_precedence) {
        for (std::size_t left = unary();;) {
            skip_spaces();
            const auto* next = std::ranges::find_if(operators, [&](auto one) { return rest_.starts_with(one.text); });
            if (next == operators.end() || next->precedence < least_precedence) {
                return left;
            }
            take(next->text);
            const std::size_t right = binary(next->precedence + 1);
            left = add({std::string(next->text), 0, left, right});
        }
    }

    std::size_t unary() {
        for (const auto& [text, operation] : {std::pair("-", "-"), std::pair("!", "==")}) {
            if (take(text)) {
                const std::size_t operand = unary();
                return add({operation, 0, add({"number"}), operand});
            }
        }
        if (take("(")) {
            const std::size_t inside = binary(1);
            if (!take(")")) {
                refuse("a )");
            }
            return inside;
        }
        const auto is_of_word = [](char c) { return core::is_word_character(c) || c == '.'; };
        const std::string_view word(rest_.begin(), std::ranges::find_if_not(rest_, is_of_word));
        Node node{"number"};
        if (const auto name = std::ranges::find(names_, word); name != names_.end()) {
            node = {"variable", name - names_.begin()};
        } else if (const std::optional<std::int64_t> number = whole_number_in(word)) {
            node.value = *number;
        } else {
            refuse(fmt::format("a whole number or a parameter ({})", fmt::join(names_, ", ")));
        }
        rest_.remove_prefix(word.size());
        return add(node);
    }

    Expression& result_;
    std::string_view rest_;
    std::span<const std::string> names_;
};

Expression::Expression(std::string_view text, std::span<const std::string> names, std::string_view role)
    : title_(fmt::format("{} \"{}\"", role, text)) {
    if (text.size() > most_characters) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} may have {} characters, but has {}.", role, most_characters, text.size());
    }
    Parser(*this, text, names).parse();
}

bool Expression::uses(std::size_t variable) const {
    return std::ranges::any_of(
        nodes_, [&](const Node& node) { return node.operation == "variable" && std::cmp_equal(node.value, variable); });
}

std::vector<std::int64_t> Expression::evaluate(std::span<const std::int64_t> variables) const {
    std::vector<std::int64_t> values(roots_.size());
    std::ranges::transform(roots_, values.begin(), [&](std::size_t root) { return value_of(root, variables); });
    return values;
}

std::int64_t Expression::value_of(std::size_t index, std::span<const std::int64_t> variables) const {
    const Node& node = nodes_[index];
    const std::string_view operation = node.operation;
    if (operation == "number"sv || operation == "variable"sv) {
        return operation == "number"sv ? node.value : variables[node.value];
    }
    const std::int64_t left = value_of(node.left, variables);
    if (operation == (left != 0 ? "||"sv : "&&"sv)) {
        return left != 0 ? 1 : 0;
    }
    const std::int64_t right = value_of(node.right, variables);
    const bool or_equal = operation.ends_with('=') && left == right;
    std::int64_t result = 0;
    bool has_none = false;
    switch (operation.front()) {
        case '+': has_none = __builtin_add_overflow(left, right, &result); break;
        case '-': has_none = __builtin_sub_overflow(left, right, &result); break;
        case '*': has_none = __builtin_mul_overflow(left, right, &result); break;
        case '/':
        case '%':
            has_none = right == 0 || (left == INT64_MIN && right == -1);
            result = has_none ? 0 : operation == "/"sv ? left / right : left % right;
            break;
        case '<': return left < right || or_equal ? 1 : 0;
        case '>': return left > right || or_equal ? 1 : 0;
        case '=': return or_equal ? 1 : 0;
        case '!': return or_equal ? 0 : 1;
        default: return right != 0 ? 1 : 0;
    }
    if (has_none) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} comes to {} {} {}, which has no value.", title_, left, operation, right);
    }
    return result;
}

}  // namespace heddle::tuning
