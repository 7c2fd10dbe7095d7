// The parameters of --tune, as text.
#pragma once

#include <heddle/cpp/tunable.hpp>
#include <string_view>

namespace heddle::cli {

/// NAME=V1,V2,... A comma within parentheses is part of its value.
TunableParameter parse_tuned_parameter(std::string_view text);

}  // namespace heddle::cli
