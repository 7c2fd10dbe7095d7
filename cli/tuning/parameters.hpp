// The parameters of --tune, as text.
#pragma once

#include <heddle/cpp/tunable.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace heddle::cli {

/// NAME=V1,V2,... A comma within parentheses is part of its value.
TunableParameter parse_tuned_parameter(std::string_view text);

/// A candidate's values, in the parameters' order, from its tactic.
std::vector<std::string> values_in(std::string_view tactic, const std::vector<TunableParameter>& parameters);

}  // namespace heddle::cli
