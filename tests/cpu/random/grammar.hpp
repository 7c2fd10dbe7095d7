#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "dice.hpp"

namespace heddle::testing {

/// Makes expressions that have no side effect and one defined value.
///
/// In a pattern, `$(a b c)` is one of those words, and `$name` is one alternative of a rule:
///
///     $int       any integer, of any type        $index     a small int, made from the thread's place
///     $real      a float or a double             $unsigned  a u32 that is made likewise, and may wrap
///     $test      a condition                     $uniform   a u32 that all the block's threads agree on
class Grammar {
public:
    struct Rule {
        std::vector<std::string> leaves;    ///< Their expansion ends without a limit.
        std::vector<std::string> branches;  ///< Taken only while there is depth left.
    };

    explicit Grammar(Dice& dice);

    std::string expand(std::string_view pattern, int depth);

    /// For what only some kernels or scopes declare.
    Rule& rule(const std::string& name) { return rules_[name]; }

private:
    Dice& dice_;
    std::map<std::string, Rule, std::less<>> rules_;
};

}  // namespace heddle::testing
