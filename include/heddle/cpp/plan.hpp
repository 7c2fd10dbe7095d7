// Plans as files.
#pragma once

#include <heddle/heddle.h>

#include <algorithm>
#include <filesystem>
#include <heddle/cpp/library.hpp>
#include <heddle/cpp/module.hpp>
#include <string>
#include <vector>

namespace heddle {

/// JSON: see heddle_plan_read.
inline std::string read_plan(const std::filesystem::path& path) {
    return detail::take_text(detail::result_of<heddle_text*>(heddle_plan_read, detail::c_string(detail::utf8(path))));
}

/// JSON: see heddle_plan_diff. It is "[]" if their choices are the same.
inline std::string diff_plans(const std::filesystem::path& first, const std::filesystem::path& second) {
    return detail::take_text(detail::result_of<heddle_text*>(heddle_plan_diff, detail::c_string(detail::utf8(first)),
                                                             detail::c_string(detail::utf8(second))));
}

// NOLINTNEXTLINE(performance-enum-size): as in the C header.
enum class MergeRule : heddle_merge_rule {
    refuse_conflicts = HEDDLE_MERGE_REFUSE_CONFLICTS,
    keep_first = HEDDLE_MERGE_KEEP_FIRST,
    keep_last = HEDDLE_MERGE_KEEP_LAST,
};

/// See heddle_plan_merge.
inline void merge_plans(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& output,
                        MergeRule rule = MergeRule::refuse_conflicts) {
    std::vector<std::string> names(inputs.size());
    std::ranges::transform(inputs, names.begin(), detail::utf8);
    check(heddle_plan_merge(detail::c_strings(names).data(), names.size(), detail::c_string(detail::utf8(output)),
                            static_cast<heddle_merge_rule>(rule)));
}

}  // namespace heddle
