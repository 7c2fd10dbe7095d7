// `heddle scenario plan` and `run`.
#include <fmt/ranges.h>

#include <algorithm>

#include "commands/commands.hpp"
#include "scenario/play.hpp"
#include "scenario/report.hpp"
#include "scenario/rig.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"
#include "tuning/selection.hpp"

namespace heddle::cli {
namespace {

void refuse_units(const CommonArguments& common) {
    if (common.units != 0) {
        refuse(R"(scenario takes no --units, since it deals out the whole device. To hold a scenario to fewer units, )"
               R"(give it "partitions" in the file.)");
    }
}

bool has_mapping(const Rig& rig, heddle_choice_origin origin) {
    return std::ranges::any_of(rig.chosen(), [&](const ScenarioEntry* scenario) {
        return !scenario->workloads.empty() &&
               rig.scenarios().assignment(scenario->name, scenario->workloads.front()).origin == origin;
    });
}

void tell_if_nothing_is_stored(const CommonArguments& common, const Rig& rig) {
    if (plan_of(common).empty() && has_mapping(rig, HEDDLE_CHOICE_TIMED)) {
        say("No mapping is stored, so the next run will plan again. To keep them, add --plan FILE.");
    }
}

Json describe(const Rig& rig) {
    const heddle_device_info device = rig.device().info();
    return {{"device", device.id},
            {"reason", device.reason},
            {"units", device.units},
            {"step", rig.file().step == Step::finest ? "finest" : "usual"},
            {"scenarios", describe_mappings(rig)},
            {"workloads", describe_workloads(rig)}};
}

void print_device(const Rig& rig) {
    const heddle_device_info device = rig.device().info();
    print(fmt::format("Ran on {} ({}): {}\n", device.id, units_text(device.id, device.units), sentence(device.reason)));
}

std::vector<Played> play_all(Rig& rig, const ScenarioArguments& arguments, bool json) {
    // A kernel's printf would spoil JSON.
    const os::DivertedStdout diverted(json ? os::Sink::standard_error : os::Sink::standard_output);
    const std::span turns(rig.turns());
    if (arguments.switches != 0) {
        return {play(rig, turns, arguments.seconds, arguments.switches)};
    }
    std::vector<Played> runs;
    for (std::size_t turn = 0; turn < turns.size() && !os::interrupted(); ++turn) {
        runs.push_back(play(rig, turns.subspan(turn, 1), arguments.seconds, 0));
    }
    return runs;
}

struct Verdict {
    std::uint64_t deadlines = 0;
    std::uint64_t missed = 0;
    std::vector<std::string> complaints;  ///< One for each workload that missed over 1% in a run.
};

Verdict judge(const Rig& rig, const std::vector<Played>& runs) {
    Verdict verdict;
    for (const Played& run : runs) {
        for (const auto& [name, latency] : run.results) {
            verdict.deadlines += rig.file().timing_of(name).period_ms == 0 ? 0 : latency.frames;
            verdict.missed += latency.missed;
            if (100 * latency.missed > latency.frames) {
                verdict.complaints.push_back(fmt::format("{} missed {} of {} in {}, which is over 1%.", name,
                                                         latency.missed, counted(latency.frames, "deadline"),
                                                         fmt::join(run.scenarios, ",")));
            }
        }
    }
    return verdict;
}

}  // namespace

void scenario_plan_command(const CommonArguments& common, const ScenarioArguments& arguments) {
    refuse_units(common);
    const Rig rig(common, arguments);
    tell_if_nothing_is_stored(common, rig);
    if (has_mapping(rig, HEDDLE_CHOICE_REPLAYED)) {
        say("A replayed mapping is not measured. To plan it again, use --plan-mode record.");
    }
    if (common.json) {
        print_json(describe(rig));
        return;
    }
    print_mappings(rig);
    print_curves(rig);
    print("\n");
    print_device(rig);
}

int scenario_run_command(const CommonArguments& common, const ScenarioArguments& arguments) {
    refuse_units(common);
    Rig rig(common, arguments);
    tell_if_nothing_is_stored(common, rig);
    if (!common.json) {
        print_mappings(rig);
        print("\n");
    }
    const std::vector<Played> runs = play_all(rig, arguments, common.json);
    const Verdict verdict = judge(rig, runs);
    if (common.json) {
        Json json = describe(rig);
        json.update(
            {{"runs", describe_runs(runs)}, {"held", verdict.complaints.empty()}, {"interrupted", os::interrupted()}});
        print_json(json);
    } else {
        print_runs(rig, runs);
        print(fmt::format(
            "\nMissed {} of {}{}.\n", verdict.missed, counted(verdict.deadlines, "deadline"),
            arguments.switches == 0 ? "" : fmt::format(", and switched {}", counted(runs.front().switches, "time"))));
        print_device(rig);
    }
    std::ranges::for_each(verdict.complaints, say);
    if (os::interrupted()) {
        say("Interrupted; the figures are of the frames that had ended.");
    }
    // Not an exception, so that the trace is written: it shows why a frame was late.
    return verdict.complaints.empty() && !os::interrupted() ? 0 : 1;
}

}  // namespace heddle::cli
