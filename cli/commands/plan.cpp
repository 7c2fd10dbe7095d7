// `heddle plan show`, `diff` and `merge`.
#include <algorithm>
#include <map>

#include "commands/commands.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"
#include "tuning/selection.hpp"

namespace heddle::cli {
namespace {

/// These commands choose nothing, and are how the environment's plan is made or mended, so only the flags count.
void check_plan_flags(const CommonArguments& common, const std::vector<Path>& outputs = {}) {
    if (common.plan || common.plan_mode != PlanMode::automatic) {
        set_plan_aside(common, outputs);
    }
}

/// JSON may leave DEL and the controls beyond ASCII as they are, but some terminals obey them.
void print_escaped(const Json& json) {
    print(json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n');
}

std::string text_of(const Json& entry, const char* field) {
    const Json& value = entry.at(field);
    return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string formats_of(const Json& entry, const char* inputs = "inputs", const char* outputs = "outputs") {
    const std::string text = fmt::format("({}) -> ({})", text_of(entry, inputs), text_of(entry, outputs));
    return text == "() -> ()" ? "-" : text;
}

/// As the plan's timings name it.
std::string candidate_of(const Json& entry) {
    const std::string tactic = text_of(entry, "tactic");
    return text_of(entry, "implementation") + (tactic.empty() ? "" : " [" + tactic + ']');
}

std::string choice_of(const Json& entry) {
    // A kernel's implementation is its name, which stands beside it already.
    const bool repeats_name = entry.at("implementation") == entry.at("name") && !text_of(entry, "tactic").empty();
    const std::string candidate = repeats_name ? text_of(entry, "tactic") : candidate_of(entry);
    return entry.contains("candidate_inputs")
               ? candidate + " with " + formats_of(entry, "candidate_inputs", "candidate_outputs")
               : candidate;
}

Row point_of(const Json& entry) {
    return {text_of(entry, "name"), text_of(entry, "kind"), text_of(entry, "units"), text_of(entry, "size_class"),
            formats_of(entry)};
}

std::map<Row, Json> timings_by_point(const Json& plan) {
    std::map<Row, Json> timings;
    for (const Json& entry : plan.at("timings")) {
        timings[point_of(entry)] = entry.at("candidates");
    }
    return timings;
}

/// A choice that was edited by hand may have none.
std::string time_of(const Json& entry, const Json& timings) {
    const auto own = std::ranges::find(timings, candidate_of(entry),
                                       [](const Json& timing) { return text_of(timing, "candidate"); });
    return own == timings.end() ? "-" : fmt::format("{:.4f}", own->at("milliseconds").get<double>());
}

void print_difference(const Json& difference, const std::vector<std::string>& files) {
    const Json& first = difference.at("first");
    const Json& second = difference.at("second");
    const Json& point = first.is_null() ? second : first;
    const std::string formats = formats_of(point);
    const auto units = point.at("units").get<std::uint64_t>();
    const std::string title = fmt::format("{} on {}{}, size class {}{}", text_of(point, "name"), text_of(point, "kind"),
                                          units == 0 ? "" : " with " + counted(units, "unit"),
                                          text_of(point, "size_class"), formats == "-" ? "" : ", " + formats);
    const auto source_of = [](const Json& entry) { return entry.value("source", std::string("none")); };
    const bool sources_differ = !first.is_null() && !second.is_null() && source_of(first) != source_of(second);
    const auto side = [&](const std::string& file, const Json& entry) -> Row {
        return {"  " + file + ':', entry.is_null() ? "no entry" : choice_of(entry),
                sources_differ ? "source " + source_of(entry) : ""};
    };
    print(printable(title) + '\n');
    print_table({side(files[0], first), side(files[1], second)}, "<<<");
}

}  // namespace

void plan_show_command(const CommonArguments& common, const PlanArguments& arguments) {
    check_plan_flags(common);
    const Json plan = Json::parse(read_plan(arguments.files.front()));
    if (common.json) {
        print_escaped(plan);
        return;
    }
    if (plan.at("choices").empty()) {
        print("The plan has no choices.\n");
        return;
    }
    std::map<Row, Json> timings = timings_by_point(plan);
    std::vector<Row> rows{{"choice point", "kind", "units", "size class", "formats", "choice", "time (ms)"}};
    for (const Json& entry : plan.at("choices")) {
        Row& row = rows.emplace_back(point_of(entry));
        row.insert(row.end(), {choice_of(entry), time_of(entry, timings[row])});
    }
    print_table(rows, "<<>><<>");
}

void plan_diff_command(const CommonArguments& common, const PlanArguments& arguments) {
    check_plan_flags(common);
    const Json differences = Json::parse(diff_plans(arguments.files[0], arguments.files[1]));
    if (common.json) {
        print_escaped({{"equal", differences.empty()}, {"differences", differences}});
    } else if (differences.empty()) {
        print("The plans make the same choices.\n");
    } else {
        for (const Json& difference : differences) {
            print_difference(difference, arguments.files);
        }
    }
    if (!differences.empty()) {
        fail("The plans differ at {}.", counted(differences.size(), "choice point"));
    }
}

void plan_merge_command(const CommonArguments& common, const PlanArguments& arguments) {
    check_plan_flags(common, {arguments.output});
    try {
        merge_plans({arguments.files.begin(), arguments.files.end()}, arguments.output, arguments.rule);
    } catch (const Error& error) {
        if (!std::string_view(error.what()).starts_with("Cannot merge")) {
            throw;
        }
        fail("{}\nTo settle it, add --keep first or --keep last.", error.what());
    }
    const std::size_t choices = Json::parse(read_plan(arguments.output)).at("choices").size();
    if (common.json) {
        print_json({{"written", Json::array({arguments.output})}, {"choices", choices}});
    } else {
        print(fmt::format("Wrote {}, with {}.\n", arguments.output, counted(choices, "choice")));
    }
}

}  // namespace heddle::cli
