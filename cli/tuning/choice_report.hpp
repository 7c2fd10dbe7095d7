#pragma once

#include <heddle/cpp/tunable.hpp>
#include <vector>

#include "support/json.hpp"

namespace heddle::cli {

/// The keys that tuning adds to the JSON of `heddle run`.
Json describe_choice(const Choice& choice, const std::vector<TunableParameter>& parameters);

/// What was chosen and how, the best of the others, and those that were dropped.
void print_choice(const Choice& choice, const std::vector<TunableParameter>& parameters);

}  // namespace heddle::cli
