#include "scenario/report.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace heddle::cli {
namespace {

/// NaN, which JSON shows as null, for background work.
double period_of(const Workload& workload) {
    return workload.period_ms == 0 ? NAN : workload.period_ms;
}

double deadline_of(const Workload& workload) {
    return workload.deadline_ms == 0 ? period_of(workload) : workload.deadline_ms;
}

std::string given_ms(double milliseconds) {
    return std::isnan(milliseconds) ? "-" : fmt::format("{}", milliseconds);
}

std::string measured_ms(double milliseconds) {
    return std::isnan(milliseconds) ? "-" : fmt::format("{:.3f}", milliseconds);
}

const char* name_of(heddle_choice_origin origin) {
    return origin == HEDDLE_CHOICE_TIMED ? "planned" : origin == HEDDLE_CHOICE_REPLAYED ? "replayed" : "given";
}

Json describe(const heddle_latency& latency) {
    return {{"frames", latency.frames},
            {"missed", latency.missed},
            {"median_ms", latency.median_ms},
            {"p99_ms", latency.p99_ms},
            {"worst_ms", latency.worst_ms}};
}

/// The deadline is always in one column, so that workloads can be compared at a glance.
std::string bar_of(const heddle_latency& latency, double deadline_ms) {
    constexpr std::size_t to_deadline = 32;
    constexpr std::size_t longest = 48;
    const auto length = [&](double milliseconds) {
        return static_cast<std::size_t>(std::min(std::ceil(to_deadline * milliseconds / deadline_ms), longest + 1.0));
    };
    std::string bar(length(latency.median_ms), '#');
    bar.resize(length(latency.p99_ms), '=');
    if (bar.size() > longest) {
        bar.back() = '>';
    }
    bar.resize(std::max(bar.size(), to_deadline), ' ');
    return bar.insert(to_deadline, "|");
}

}  // namespace

void print_mappings(const Rig& rig) {
    std::vector<Row> rows{{"scenario", "workload", "partition", "units", "CUDA cores", "period (ms)", "deadline (ms)",
                           "p99 (ms)", "mapping"}};
    for (const ScenarioEntry* scenario : rig.chosen()) {
        for (const std::string& name : scenario->workloads) {
            const Workload& workload = rig.file().timing_of(name);
            const heddle_assignment_info seat = rig.scenarios().assignment(scenario->name, name);
            rows.push_back({scenario->name, name, std::to_string(seat.partition), std::to_string(seat.units),
                            seat.cores == 0 ? "-" : std::to_string(seat.cores), given_ms(period_of(workload)),
                            given_ms(deadline_of(workload)), measured_ms(seat.confirmed.p99_ms), name_of(seat.origin)});
        }
        if (scenario->workloads.empty()) {
            rows.push_back({scenario->name, "-"});
        }
    }
    print_table(rows, "<<>>>>>><");
}

Json describe_mappings(const Rig& rig) {
    Json scenarios = Json::array();
    for (const ScenarioEntry* scenario : rig.chosen()) {
        Json workloads = Json::array();
        heddle_choice_origin origin = HEDDLE_CHOICE_UNTIMED;
        for (const std::string& name : scenario->workloads) {
            const heddle_assignment_info seat = rig.scenarios().assignment(scenario->name, name);
            origin = seat.origin;
            workloads.push_back({{"name", name},
                                 {"partition", seat.partition},
                                 {"units", seat.units},
                                 {"cores", seat.cores == 0 ? Json() : Json(seat.cores)},
                                 {"confirmed", origin == HEDDLE_CHOICE_TIMED ? describe(seat.confirmed) : Json()}});
        }
        scenarios.push_back({{"name", scenario->name}, {"mapping", name_of(origin)}, {"workloads", workloads}});
    }
    return scenarios;
}

void print_curves(const Rig& rig) {
    bool has_drawn = false;
    for (const WorkloadEntry& workload : rig.file().workloads) {
        const double deadline_ms = deadline_of(workload.timing);
        std::vector<Row> rows{{"units", "median (ms)", "p99 (ms)"}};
        for (const auto& [units, alone] : rig.scenarios().curve(workload.timing.name)) {
            rows.push_back({std::to_string(units), measured_ms(alone.median_ms), measured_ms(alone.p99_ms),
                            bar_of(alone, deadline_ms)});
        }
        if (rows.size() > 1) {
            print(fmt::format("\n{} alone, with a deadline of {} ms:\n", printable(workload.timing.name), deadline_ms));
            print_table(rows, ">>><");
            has_drawn = true;
        }
    }
    if (has_drawn) {
        print("\n# reaches to the median and = to the 99th percentile. | is the deadline.\n");
    }
}

Json describe_workloads(const Rig& rig) {
    Json workloads = Json::array();
    for (const WorkloadEntry& workload : rig.file().workloads) {
        Json curve = Json::array();
        for (const auto& [units, alone] : rig.scenarios().curve(workload.timing.name)) {
            curve.push_back({{"units", units}});
            curve.back().update(describe(alone));
        }
        workloads.push_back({{"name", workload.timing.name},
                             {"period_ms", period_of(workload.timing)},
                             {"deadline_ms", deadline_of(workload.timing)},
                             {"curve", curve}});
    }
    return workloads;
}

void print_runs(const Rig& rig, std::span<const Played> runs) {
    std::vector<Row> rows{
        {"scenario", "workload", "frames", "median (ms)", "p99 (ms)", "worst (ms)", "deadline (ms)", "missed"}};
    for (const Played& run : runs) {
        for (const auto& [name, latency] : run.results) {
            const double deadline_ms = deadline_of(rig.file().timing_of(name));
            rows.push_back({fmt::to_string(fmt::join(run.scenarios, ",")), name, std::to_string(latency.frames),
                            measured_ms(latency.median_ms), measured_ms(latency.p99_ms), measured_ms(latency.worst_ms),
                            given_ms(deadline_ms), std::isnan(deadline_ms) ? "-" : std::to_string(latency.missed)});
        }
    }
    print_table(rows, "<<>>>>>>");
}

Json describe_runs(std::span<const Played> runs) {
    Json described = Json::array();
    for (const Played& run : runs) {
        Json workloads = Json::array();
        for (const auto& [name, latency] : run.results) {
            workloads.push_back({{"name", name}});
            workloads.back().update(describe(latency));
        }
        described.push_back({{"scenarios", run.scenarios},
                             {"seconds", run.seconds},
                             {"switches", run.switches},
                             {"workloads", workloads}});
    }
    return described;
}

}  // namespace heddle::cli
