// Plans as JSON. docs/plans.md describes the format.
#pragma once

#include <string>
#include <string_view>

#include "tuning/plan/plan.hpp"

namespace heddle::tuning {

std::string to_json(const Plan& plan);
std::string to_json(const std::vector<Difference>& differences);

/// A refusal gives the cause alone, as the end of a sentence about the file.
Plan parse_plan(std::string_view text);

}  // namespace heddle::tuning
