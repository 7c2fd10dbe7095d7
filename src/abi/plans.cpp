// Entry points that read, compare and merge plans.
#include "abi/boundary.hpp"
#include "abi/sources.hpp"
#include "tuning/plan/file.hpp"
#include "tuning/plan/format.hpp"

using namespace heddle;
using namespace heddle::abi;

heddle_status heddle_plan_read(const char* path, heddle_text** json) {
    return guarded([&] {
        heddle_text*& result = required(json, "heddle_plan_read: json");
        result = new heddle_text{to_json(tuning::read_plan(&required(path, "heddle_plan_read: path")))};
    });
}

heddle_status heddle_plan_diff(const char* first, const char* second, heddle_text** json) {
    return guarded([&] {
        heddle_text*& result = required(json, "heddle_plan_diff: json");
        const tuning::Plan one = tuning::read_plan(&required(first, "heddle_plan_diff: first"));
        const tuning::Plan other = tuning::read_plan(&required(second, "heddle_plan_diff: second"));
        result = new heddle_text{to_json(differences(one, other))};
    });
}

heddle_status heddle_plan_merge(const char* const* inputs, uint64_t input_count, const char* output,
                                heddle_merge_rule rule) {
    return guarded([&] {
        const std::vector<std::string> names = read_strings(inputs, input_count, "heddle_plan_merge", "inputs");
        tuning::merge_plans(std::vector<std::filesystem::path>(names.begin(), names.end()),
                            &required(output, "heddle_plan_merge: output"), rule);
    });
}
