// The selector that a command runs under.
#pragma once

#include <heddle/cpp/selector.hpp>
#include <vector>

#include "commands/commands.hpp"
#include "support/os.hpp"

namespace heddle::cli {

/// Puts the plan of the flags or the environment in force. Each command does so before its work, since one that comes
/// to no choice point would never learn of a bad plan. `files` are its inputs and outputs, which the plan must not be.
void use_plan(const CommonArguments& common, const std::vector<Path>& files = {}, SelectorOptions options = {});

/// Checks the plan as use_plan does, but then runs without it.
void set_plan_aside(const CommonArguments& common, const std::vector<Path>& files = {});

}  // namespace heddle::cli
