#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::tuning {

/// In plain decimal: 010 is not ten to the compiler.
std::optional<std::int64_t> whole_number_in(std::string_view text);

/// Whole-number arithmetic, comparisons and logic, written as in C.
class Expression {
public:
    /// `names` are the variables that it may use. `role` is what messages call it, such as "The constraint".
    Expression(std::string_view text, std::span<const std::string> names, std::string_view role);

    /// One for each part between commas. `variables` has a value for each name.
    std::vector<std::int64_t> evaluate(std::span<const std::int64_t> variables) const;
    std::size_t parts() const { return roots_.size(); }
    bool uses(std::size_t variable) const;
    /// Its role and its text.
    const std::string& title() const { return title_; }

private:
    class Parser;

    struct Node {
        std::string operation;  ///< "number", "variable", or an operator. A unary one has 0 on its left.
        std::int64_t value = 0;
        std::size_t left = 0;
        std::size_t right = 0;
    };

    std::int64_t value_of(std::size_t index, std::span<const std::int64_t> variables) const;

    std::string title_;
    std::vector<Node> nodes_;
    std::vector<std::size_t> roots_;
};

}  // namespace heddle::tuning
