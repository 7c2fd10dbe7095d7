#include "scenario/rig.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "launching/compiled_on.hpp"
#include "scenario/blame.hpp"
#include "support/console.hpp"
#include "tuning/selection.hpp"

namespace heddle::cli {
namespace {

void show_planning(std::string_view stage, double done) {
    stop_if_interrupted();
    show_progress(stage, done);
}

std::string text_of(const std::optional<Extent>& extent) {
    return extent ? fmt::format("{},{},{}", extent->x, extent->y, extent->z) : "-";
}

/// Plans hold its digest, so a change to its form makes every stored mapping stale.
std::string fingerprint_of(const WorkloadEntry& workload, const KernelArguments& arguments, const Module& module) {
    const LaunchShape& shape = workload.shape;
    return fmt::format("{} {}\ncover {} grid {} block {} shared {}\n{}", workload.kernel, module.fingerprint(),
                       text_of(shape.cover), text_of(shape.grid), text_of(shape.block), shape.shared_bytes.value_or(0),
                       arguments.fingerprint());
}

}  // namespace

Rig::Rig(const CommonArguments& common, const ScenarioArguments& arguments)
    : file_(read_scenario_file(arguments.file)) {
    choose(arguments.names);
    use_plan(common, read_arguments());
    device_ = Device::open(common.device);
    scenarios_ =
        Scenarios(device_, {.step = file_.step, .trial_frames = arguments.trial_frames, .progress = show_planning});
    for (std::size_t index = 0; index < launches_.size(); ++index) {
        blaming(place_of(file_.workloads[index]), [&] { add(file_.workloads[index], launches_[index]); });
    }
    for (const ScenarioEntry* scenario : chosen_) {
        blaming(fmt::format("{}: scenario {}", arguments.file, scenario->name), [&] { add(*scenario); });
    }
    os::catch_interrupts();                                // Ctrl-C must not leave half of a plan in a temporary file.
    const os::DivertedStdout diverted(os::Sink::nowhere);  // What kernels print in trials is of no use.
    blaming(arguments.file, [&] { scenarios_.prepare(); });
}

std::string Rig::place_of(const WorkloadEntry& workload) const {
    return fmt::format("{}: workload {}", file_.path.string(), workload.timing.name);
}

void Rig::choose(const std::vector<std::string>& names) {
    std::vector<std::string> known;
    std::ranges::transform(file_.scenarios, std::back_inserter(known), &ScenarioEntry::name);
    for (const std::string& name : names.empty() ? known : names) {
        if (std::ranges::count(known, name) == 0) {
            refuse(R"(--scenario names "{}", but {} has only: {}.)", name, file_.path.string(), fmt::join(known, ", "));
        }
        // All of that name, so that the library sees if there are two.
        for (const ScenarioEntry& scenario : file_.scenarios) {
            if (scenario.name == name) {
                turns_.push_back(&scenario);
            }
        }
    }
    for (const ScenarioEntry* scenario : turns_) {
        if (std::ranges::count(chosen_, scenario) == 0) {
            chosen_.push_back(scenario);
        }
    }
}

std::vector<Path> Rig::read_arguments() {
    std::vector<Path> paths{file_.path};
    for (const WorkloadEntry& workload : file_.workloads) {
        blaming(place_of(workload), [&] {
            launches_.push_back({KernelArguments::never_written(workload.arguments, file_.path.parent_path())});
        });
        paths.push_back(workload.source);
        std::ranges::copy(launches_.back().arguments.paths(), std::back_inserter(paths));
    }
    return paths;
}

void Rig::add(const WorkloadEntry& workload, Launch& launch) {
    const Module module =
        warned(compiled_on(device_, [&] { return device_.compile_file(workload.source, workload.compile); }));
    launch.kernel = module.kernel(workload.kernel);
    const Grid grid = workload.shape.to_grid();
    Workload given = workload.timing;
    given.source = fingerprint_of(workload, launch.arguments, module);
    given.run = [this, grid, &launch](const Queue& queue, std::uint64_t /*frame*/) {
        if (!is_abandoned_) {
            launch.kernel.launch_values(grid.on(queue), launch.values);
        }
    };
    const Queue queue = scenarios_.add_workload(given);
    launch.values = launch.arguments.upload(launch.kernel, queue);
    launch.kernel.launch_values(grid.on(queue), launch.values, HEDDLE_LAUNCH_PREPARE);
}

void Rig::add(const ScenarioEntry& scenario) const {
    if (scenario.partitions.empty()) {
        scenarios_.add(scenario.name, scenario.workloads);
    } else {
        scenarios_.add_mapped(scenario.name, scenario.partitions);
    }
}

}  // namespace heddle::cli
