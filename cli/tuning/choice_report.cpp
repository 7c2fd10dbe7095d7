#include "tuning/choice_report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/numbers.hpp"

namespace heddle::cli {
namespace {

using Parameters = std::vector<TunableParameter>;

constexpr std::size_t most_rows = 5;
constexpr std::size_t most_reasons = 5;

/// 010 stays text: it is not ten to a compiler.
Json json_of_value(const std::string& text) {
    if (const auto number = parse_as<std::int64_t>(text); number && std::to_string(*number) == text) {
        return *number;
    }
    if (const auto number = parse_as<std::uint64_t>(text); number && std::to_string(*number) == text) {
        return *number;
    }
    return text;
}

Json json_of(const std::vector<std::string>& values, const Parameters& parameters) {
    Json json = Json::object();
    for (std::size_t place = 0; place < parameters.size(); ++place) {
        json[parameters[place].name] = json_of_value(values[place]);
    }
    return json;
}

std::string settings_text(std::vector<std::string> settings, const Parameters& parameters) {
    for (std::size_t place = 0; place < parameters.size(); ++place) {
        settings[place].insert(0, parameters[place].name + '=');
    }
    return fmt::to_string(fmt::join(settings, " "));
}

const char* name_of(ChoiceOrigin origin) {
    if (origin == ChoiceOrigin::untimed) {
        return "untimed";
    }
    return origin == ChoiceOrigin::timed ? "timed" : "replayed";
}

void print_best(const Choice& choice, const Parameters& parameters) {
    std::vector<Trial> timed = choice.trials;
    std::erase_if(timed, [](const Trial& trial) { return !trial.dropped.empty(); });
    if (timed.empty()) {
        return;
    }
    std::ranges::stable_sort(timed, {}, [&](const Trial& trial) {
        return std::pair(trial.candidate.tactic != choice.candidate.tactic, trial.milliseconds);
    });
    std::vector<Row> rows(1);
    for (const TunableParameter& parameter : parameters) {
        rows.front().push_back(parameter.name);
    }
    rows.front().insert(rows.front().end(), {"median (ms)", "runs"});
    for (const Trial& trial : std::span(timed).first(std::min(timed.size(), most_rows))) {
        Row& row = rows.emplace_back(trial.values);
        row.insert(row.end(), {fmt::format("{:.4f}", trial.milliseconds), std::to_string(trial.samples)});
    }
    rows[1].emplace_back("chosen");
    print("\n");
    print_table(rows, std::string(parameters.size() + 2, '>') + '<');
    if (timed.size() > most_rows) {
        print(fmt::format("and {} more, which --json lists.\n", timed.size() - most_rows));
    }
    if (timed.size() > 1 && timed[1].milliseconds < timed[0].milliseconds) {
        print("A lower median that may be noise does not displace an earlier candidate.\n");
    }
}

/// Candidates that were dropped for the same reason share a line.
void print_dropped(const Choice& choice, const Parameters& parameters) {
    struct Group {
        std::string reason;
        const Trial* first;
        std::size_t others;
    };
    std::vector<Group> groups;
    std::size_t dropped = 0;
    std::size_t unlisted = 0;
    for (const Trial& trial : choice.trials) {
        if (trial.dropped.empty()) {
            continue;
        }
        ++dropped;
        const std::string reason = trial.dropped.substr(0, trial.dropped.find('\n'));
        if (const auto group = std::ranges::find(groups, reason, &Group::reason); group != groups.end()) {
            ++group->others;
        } else if (groups.size() < most_reasons) {
            groups.push_back({reason, &trial, 0});
        } else {
            ++unlisted;
        }
    }
    if (dropped != 0) {
        print(fmt::format("\nDropped {}:\n", counted(dropped, "candidate")));
    }
    for (const auto& [reason, first, others] : groups) {
        print(fmt::format("  {}{}: {}\n", printable(settings_text(first->values, parameters)),
                          others == 0 ? "" : fmt::format(" and {}", counted(others, "other")), printable(reason)));
    }
    if (unlisted != 0) {
        print(fmt::format("  and {} more, which --json lists.\n", unlisted));
    }
}

}  // namespace

Json describe_choice(const Choice& choice, const Parameters& parameters) {
    Json results = Json::array();
    for (const Trial& trial : choice.trials) {
        results.push_back({{"values", json_of(trial.values, parameters)},
                           {"median_ms", std::isnan(trial.milliseconds) ? Json() : Json(trial.milliseconds)},
                           {"runs", trial.samples},
                           {"dropped", trial.dropped.empty() ? Json() : Json(trial.dropped)}});
    }
    return {{"choice", json_of(choice.values, parameters)}, {"origin", name_of(choice.origin)},
            {"candidates", choice.candidate_count},         {"trials", choice.trials.size()},
            {"tuning_ms", 1000 * choice.tuning_seconds},    {"trial_results", results}};
}

void print_choice(const Choice& choice, const Parameters& parameters) {
    const std::string settings = printable(settings_text(choice.values, parameters));
    if (choice.origin == ChoiceOrigin::replayed) {
        print(fmt::format("Replayed {} from the plan, with no timing.\n", settings));
    } else if (choice.origin == ChoiceOrigin::timed) {
        print(fmt::format("Chose {} by timing: tried {} of {} in {:.2f} s.\n", settings, choice.trials.size(),
                          counted(choice.candidate_count, "candidate"), choice.tuning_seconds));
    } else {
        print(fmt::format("Chose {}, the only candidate, with no timing.\n", settings));
    }
    print_best(choice, parameters);
    print_dropped(choice, parameters);
    if (!choice.trials.empty()) {
        print("\n");
    }
}

}  // namespace heddle::cli
