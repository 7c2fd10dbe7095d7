// The plan and the trace that a command runs under.
#pragma once

#include <functional>
#include <heddle/cpp/selector.hpp>
#include <vector>

#include "support/common_arguments.hpp"
#include "support/os.hpp"

namespace heddle::cli {

/// The file that the flags or the environment name, or empty.
std::string plan_of(const CommonArguments& common);

/// Puts the plan of the flags or the environment in force. Each command does so before its work, since one that comes
/// to no choice point would never learn of a bad plan. `files` are its inputs and outputs, which the plan must not be.
void use_plan(const CommonArguments& common, const std::vector<Path>& files = {}, SelectorOptions options = {});

/// Checks the plan as use_plan does, but then runs without it.
void set_plan_aside(const CommonArguments& common, const std::vector<Path>& files = {});

/// Runs a command, and then writes its trace. A plan that was to be recorded exists afterwards, if only with no entry.
void run_as_asked(const CommonArguments& common, const std::function<void()>& command);

}  // namespace heddle::cli
