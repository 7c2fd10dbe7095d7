// Plans on disk. Readers need no lock, since a file is replaced whole.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>

#include "tuning/plan/plan.hpp"

namespace heddle::tuning {

/// Nothing if there is no such file.
std::optional<Plan> read_plan_if_present(const std::filesystem::path& path);
Plan read_plan(const std::filesystem::path& path);

/// Reads the plan or starts one, and writes what `change` makes of it, while other processes wait to do the same.
void change_plan(const std::filesystem::path& path, const std::function<void(Plan&)>& change);

/// Refuses a path at which no plan could be written.
void check_writable(const std::filesystem::path& path);

/// See heddle_plan_merge.
void merge_plans(std::span<const std::filesystem::path> inputs, const std::filesystem::path& output,
                 heddle_merge_rule rule);

}  // namespace heddle::tuning
