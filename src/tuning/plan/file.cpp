#include "tuning/plan/file.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/saving.hpp"
#include "tuning/plan/format.hpp"

namespace heddle::tuning {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail_to_write(const fs::path& path, const std::error_code& error) {
    core::fail(HEDDLE_ERROR_PLAN, "Cannot write the plan {}: {}.", path.string(), error.message());
}

void merge_into(Plan& plan, const Plan& other, const fs::path& other_path, heddle_merge_rule rule) {
    for (const auto& [key, entry] : other) {
        const auto [place, is_new] = plan.try_emplace(key, entry);
        if (place->second.decision == entry.decision || rule == HEDDLE_MERGE_KEEP_FIRST) {
            continue;
        }
        if (rule != HEDDLE_MERGE_KEEP_LAST) {
            core::fail(HEDDLE_ERROR_PLAN,
                       "Cannot merge {}: its choices conflict with an earlier plan's. Say whether to keep the first or "
                       "the last.\n  first: {}\n  last:  {}",
                       other_path.string(), describe(key, place->second.decision), describe(key, entry.decision));
        }
        place->second = entry;
    }
}

}  // namespace

std::optional<Plan> read_plan_if_present(const fs::path& path) {
    try {
        std::error_code ignored;
        if (fs::is_character_file(path, ignored)) {
            core::fail(HEDDLE_ERROR_PLAN, "it is not a file.");
        }
        const std::optional<std::string> text = core::read_file(path);
        if (!text && errno != ENOENT) {
            core::fail(HEDDLE_ERROR_PLAN, "{}.", core::cause_of_unread_file());
        }
        return text ? std::optional(parse_plan(*text)) : std::nullopt;
    } catch (const core::Error& error) {
        core::fail(HEDDLE_ERROR_PLAN, "Cannot read the plan {}: {}", path.string(), error.what());
    }
}

Plan read_plan(const fs::path& path) {
    std::optional<Plan> plan = read_plan_if_present(path);
    if (!plan) {
        core::fail(HEDDLE_ERROR_NOT_FOUND, "The plan {} does not exist. Check the path, or record it first.",
                   path.string());
    }
    return *std::move(plan);
}

void check_writable(const fs::path& path) try { core::writable_target(path); } catch (const std::system_error& error) {
    fail_to_write(path, error.code());
}

void change_plan(const fs::path& path, const std::function<void(Plan&)>& change) try {
    const fs::path file = core::writable_target(path);
    // It is the folder that is locked, since the file is replaced.
    const core::FolderLock lock(file.parent_path());
    Plan plan = read_plan_if_present(file).value_or(Plan{});
    change(plan);
    core::replace_file(file, to_json(plan), core::Keeping::precious);
} catch (const std::system_error& error) {
    fail_to_write(path, error.code());
}

void merge_plans(std::span<const fs::path> inputs, const fs::path& output, heddle_merge_rule rule) {
    if (rule < HEDDLE_MERGE_REFUSE_CONFLICTS || rule > HEDDLE_MERGE_KEEP_LAST) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A merge's rule must be one of the HEDDLE_MERGE_* values, but is {}.", rule);
    }
    change_plan(output, [&](Plan& plan) {
        std::error_code ignored;
        if (std::ranges::any_of(inputs,
                                [&](const fs::path& input) { return fs::equivalent(input, output, ignored); })) {
            plan.clear();
        }
        for (const fs::path& input : inputs) {
            merge_into(plan, read_plan(input), input, rule);
        }
    });
}

}  // namespace heddle::tuning
