// Entry points of scenarios.
#include "scenario/scenarios.hpp"

#include "abi/boundary.hpp"
#include "abi/sources.hpp"
#include "abi/tuning_handles.hpp"

using namespace heddle;
using namespace heddle::abi;

struct heddle_scenarios {
    heddle_progress_callback progress;
    void* progress_user;
    std::vector<std::shared_ptr<heddle_queue>> queues;  ///< Each workload's, for its callbacks.
    scenario::Scenarios scenarios;
};

namespace {

void call(heddle_frame_callback run, void* user, heddle_queue* queue, std::string_view workload, std::uint64_t frame) {
    if (const char* reason = run(user, queue, frame)) {
        core::fail(status_of_callback(reason), "{} of {} failed. {}",
                   frame == HEDDLE_TRIAL_FRAME ? "A trial frame" : fmt::format("Frame {}", frame), workload, reason);
    }
}

}  // namespace

heddle_status heddle_scenarios_create(heddle_device* device, const heddle_scenarios_options* options,
                                      heddle_scenarios** scenarios) {
    return guarded([&] {
        heddle_scenarios*& result = required(scenarios, "heddle_scenarios_create: scenarios");
        const auto given = read_sized(options, "heddle_scenarios_options");
        result = new heddle_scenarios{given.progress,
                                      given.progress_user,
                                      {},
                                      {*required(device, "heddle_scenarios_create: device").device,
                                       selector_or_current(given.selector), given.finest != 0, given.trial_frames}};
    });
}

heddle_status heddle_scenarios_add_workload(heddle_scenarios* scenarios, const heddle_workload* workload,
                                            heddle_queue** queue) {
    return guarded([&] {
        const auto given =
            read_sized(&required(workload, "heddle_scenarios_add_workload: workload"), "heddle_workload");
        const std::shared_ptr<void> user = owning(given.user, given.release_user);
        heddle_scenarios& known = required(scenarios, "heddle_scenarios_add_workload: scenarios");
        heddle_queue*& result = required(queue, "heddle_scenarios_add_workload: queue");
        const auto own = std::make_shared<heddle_queue>();
        scenario::Workload read{text_or(given.name), given.period_ms,       given.deadline_ms,
                                given.offset_ms,     text_or(given.source), {}};
        if (given.run != nullptr) {
            read.run = [run = given.run, user, own, name = read.name](std::uint64_t frame) {
                call(run, user.get(), own.get(), name, frame);
            };
        }
        known.queues.reserve(known.queues.size() + 1);
        own->queue = known.scenarios.add(std::move(read));
        known.queues.push_back(own);
        result = new heddle_queue(*own);
    });
}

heddle_status heddle_scenarios_add(heddle_scenarios* scenarios, const heddle_scenario* scenario) {
    return guarded([&] {
        const auto given = read_sized(&required(scenario, "heddle_scenarios_add: scenario"), "heddle_scenario");
        required(scenarios, "heddle_scenarios_add: scenarios")
            .scenarios.add(text_or(given.name),
                           read_strings(given.workloads, given.workload_count, "heddle_scenario", "workloads"),
                           required_span(given.units, given.partition_count, "heddle_scenario: units"),
                           required_span(given.partitions, given.partition_count == 0 ? 0 : given.workload_count,
                                         "heddle_scenario: partitions"));
    });
}

heddle_status heddle_scenarios_prepare(heddle_scenarios* scenarios) {
    return guarded([&] {
        heddle_scenarios& known = required(scenarios, "heddle_scenarios_prepare: scenarios");
        core::Progress progress(known.progress, known.progress_user);
        known.scenarios.prepare(progress);
    });
}

heddle_status heddle_scenarios_switch(heddle_scenarios* scenarios, const char* scenario) {
    return guarded([&] {
        required(scenarios, "heddle_scenarios_switch: scenarios")
            .scenarios.switch_to(&required(scenario, "heddle_scenarios_switch: scenario"));
    });
}

heddle_status heddle_scenarios_run_frame(heddle_scenarios* scenarios, const char* workload, heddle_frame_callback run,
                                         void* user, int32_t* has_run) {
    return guarded([&] {
        heddle_scenarios& known = required(scenarios, "heddle_scenarios_run_frame: scenarios");
        int32_t& result = required(has_run, "heddle_scenarios_run_frame: has_run");
        const std::size_t index = known.scenarios.index_of(&required(workload, "heddle_scenarios_run_frame: workload"));
        const auto given = [&](std::uint64_t frame) { call(run, user, known.queues[index].get(), workload, frame); };
        result = known.scenarios.run_frame(index, run != nullptr ? scenario::Frame(std::cref(given)) : nullptr) ? 1 : 0;
    });
}

heddle_status heddle_scenarios_start(heddle_scenarios* scenarios) {
    return guarded([&] { required(scenarios, "heddle_scenarios_start: scenarios").scenarios.start(); });
}

heddle_status heddle_scenarios_stop(heddle_scenarios* scenarios) {
    return guarded([&] { required(scenarios, "heddle_scenarios_stop: scenarios").scenarios.stop(); });
}

heddle_status heddle_scenarios_get_workload(heddle_scenarios* scenarios, const char* workload,
                                            heddle_workload_info* info) {
    return guarded([&] {
        write_sized(info,
                    required(scenarios, "heddle_scenarios_get_workload: scenarios")
                        .scenarios.describe(&required(workload, "heddle_scenarios_get_workload: workload")),
                    "heddle_scenarios_get_workload: info");
    });
}

heddle_status heddle_scenarios_get_assignment(heddle_scenarios* scenarios, const char* scenario, const char* workload,
                                              heddle_assignment_info* info) {
    return guarded([&] {
        write_sized(info,
                    required(scenarios, "heddle_scenarios_get_assignment: scenarios")
                        .scenarios.assignment(&required(scenario, "heddle_scenarios_get_assignment: scenario"),
                                              &required(workload, "heddle_scenarios_get_assignment: workload")),
                    "heddle_scenarios_get_assignment: info");
    });
}

void heddle_scenarios_release(heddle_scenarios* scenarios) {
    delete scenarios;
}
