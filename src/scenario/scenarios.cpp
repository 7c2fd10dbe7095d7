#include "scenario/scenarios.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/dealing.hpp"
#include "cuda/cores.hpp"
#include "scenario/stored.hpp"

namespace heddle::scenario {
namespace {

void check_time(const Workload& workload, const char* what, double milliseconds) {
    constexpr double least_ms = 0.001;
    constexpr double most_ms = 86'400'000;
    if (milliseconds != 0 && (std::isnan(milliseconds) || milliseconds < least_ms || milliseconds > most_ms)) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "The {} of {} must be 0, or from a microsecond to a day, but is {} ms.", what,
                   workload.name, milliseconds);
    }
}

}  // namespace

Scenarios::Scenarios(core::Device& device, std::shared_ptr<tuning::Selector> selector, bool finest,
                     std::uint32_t trial_frames)
    : device_(device),
      selector_(std::move(selector)),
      finest_(finest),
      trial_frames_(trial_frames),
      board_(device, finest) {
    device.groups(finest);  // So that a device that cannot be split says so first.
}

void Scenarios::require_prepared(bool expected, const char* attempt) const {
    if (is_prepared_ != expected) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot {}: the scenarios are {} prepared.", attempt,
                   expected ? "not yet" : "already");
    }
}

std::shared_ptr<core::Queue> Scenarios::add(Workload workload) {
    require_prepared(false, "add a workload");
    check_name(workload.name, "workload");
    check_time(workload, "period", workload.period_ms);
    check_time(workload, "deadline", workload.deadline_ms);
    check_time(workload, "offset", workload.offset_ms);
    if (workload.is_background() && workload.deadline_ms != 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "The workload {} has a deadline but no period. Give it both, or neither for background work.",
                   workload.name);
    }
    for (std::size_t index = 0; index < board_.size(); ++index) {
        if (board_.workload(index).name == workload.name) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "There are two workloads named {}.", workload.name);
        }
    }
    if (workload.deadline_ms == 0) {
        workload.deadline_ms = workload.is_background() ? HUGE_VAL : workload.period_ms;
    }
    return board_.add(std::move(workload));
}

void Scenarios::add(const std::string& name, const std::vector<std::string>& workloads,
                    std::span<const std::uint32_t> units, std::span<const std::uint32_t> partitions) {
    require_prepared(false, "add a scenario");
    check_name(name, "scenario");
    if (std::ranges::count(scenarios_, name, &Scenario::name) != 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "There are two scenarios named {}.", name);
    }
    Scenario scenario{.name = name, .is_to_be_planned = units.empty() && !workloads.empty()};
    for (const std::uint32_t count : units) {
        scenario.mapping.push_back({count, {}});
    }
    for (const std::string& workload : workloads) {
        const std::size_t index = index_of(workload);
        if (std::ranges::count(scenario.workloads, index) != 0) {
            core::fail(HEDDLE_ERROR_ARGUMENT, "The scenario {} has {} twice.", name, workload);
        }
        if (!scenario.is_to_be_planned) {
            const std::uint32_t partition = partitions[scenario.workloads.size()];
            if (partition >= units.size()) {
                core::fail(HEDDLE_ERROR_ARGUMENT, "The scenario {} has {} partitions, so {} cannot be in number {}.",
                           name, units.size(), workload, partition);
            }
            scenario.mapping[partition].workloads.push_back(index);
        }
        scenario.workloads.push_back(index);
    }
    if (!units.empty()) {
        core::deal(device_.info(), device_.groups(finest_), units);
    }
    scenarios_.push_back(std::move(scenario));
}

void Scenarios::settle(Scenario& scenario, Trials& trials) {
    const auto adopt = [&](const tuning::Identity& recorded) {
        scenario.mapping = mapping_in(recorded, scenario.workloads, board_, finest_);
        board_.seat(scenario.mapping);
    };
    const auto find = [&] {
        for (const std::size_t index : scenario.workloads) {
            if (!board_.workload(index).run) {
                core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot plan the scenario {}: {} has no callback to measure.",
                           scenario.name, board_.workload(index).name);
            }
        }
        Planned planned = plan(scenario.name, scenario.workloads, device_.groups(finest_), trials);
        scenario.mapping = std::move(planned.mapping);
        scenario.confirmed = std::move(planned.confirmed);
        return identity_of(scenario.mapping, board_, finest_);
    };
    scenario.origin = selector_->pin(point_of(scenario.name, scenario.workloads, board_, device_.info()), adopt, find);
}

void Scenarios::prepare(core::Progress& progress) {
    require_prepared(false, "prepare");
    board_.refuse_inside_a_frame("prepare");
    if (scenarios_.empty()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot prepare: there is no scenario. Add one first.");
    }
    Trials trials(board_, trial_frames_, progress);
    for (Scenario& scenario : scenarios_) {
        if (scenario.is_to_be_planned) {
            settle(scenario, trials);
        }
    }
    for (Scenario& scenario : scenarios_) {
        scenario.seating = board_.seat(scenario.mapping);
        trials.warm_up(scenario.seating);
    }
    curves_.clear();
    for (std::size_t index = 0; index < board_.size(); ++index) {
        curves_.push_back(trials.curve(index));
    }
    board_.switch_to(scenarios_.front().seating);
    board_.begin_counting(false);
    is_prepared_ = true;
}

std::shared_ptr<Runner> Scenarios::runner() const {
    const std::scoped_lock lock(runner_mutex_);
    return runner_;
}

void Scenarios::switch_to(std::string_view scenario) {
    require_prepared(true, "switch");
    if (const std::shared_ptr<Runner> running = runner()) {
        running->check();
    }
    board_.switch_to(find(scenario).seating);
}

bool Scenarios::run_frame(std::size_t workload, const Frame& frame) {
    require_prepared(true, "run a frame");
    const Frame& run = frame ? frame : board_.workload(workload).run;
    if (!run) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot run a frame of {}: it has no callback, and the call gives none.",
                   board_.workload(workload).name);
    }
    return board_.run_frame(workload, run, Clock::now());
}

void Scenarios::start() {
    require_prepared(true, "start");
    const std::scoped_lock lock(runner_mutex_);
    if (runner_ != nullptr) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot start: the workloads are running already.");
    }
    board_.begin_counting(false);
    runner_ = std::make_shared<Runner>(board_);
}

void Scenarios::stop() {
    board_.refuse_inside_a_frame("stop");
    const std::shared_ptr<Runner> running = runner();
    if (running == nullptr) {
        return;
    }
    if (running->is_own_thread()) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "Cannot stop from a workload's thread, since that would wait for itself. Do it on another thread.");
    }
    // It stays in place until its threads have ended, so that another stop waits too, and a start is refused.
    running->finish();
    if (const std::scoped_lock lock(runner_mutex_); runner_ == running) {
        runner_ = nullptr;
    }
    running->check();
}

std::size_t Scenarios::index_of(std::string_view workload) const {
    for (std::size_t index = 0; index < board_.size(); ++index) {
        if (board_.workload(index).name == workload) {
            return index;
        }
    }
    std::vector<std::string> names(board_.size());
    for (std::size_t index = 0; index < names.size(); ++index) {
        names[index] = board_.workload(index).name;
    }
    core::fail(HEDDLE_ERROR_ARGUMENT, "There is no workload \"{}\", among: {}.", workload, fmt::join(names, ", "));
}

const Scenarios::Scenario& Scenarios::find(std::string_view name) const {
    if (const auto found = std::ranges::find(scenarios_, name, &Scenario::name); found != scenarios_.end()) {
        return *found;
    }
    std::vector<std::string> names(scenarios_.size());
    std::ranges::transform(scenarios_, names.begin(), &Scenario::name);
    core::fail(HEDDLE_ERROR_ARGUMENT, "There is no scenario \"{}\", among: {}.", name, fmt::join(names, ", "));
}

heddle_workload_info Scenarios::describe(std::string_view workload) const {
    require_prepared(true, "describe a workload");
    const std::size_t index = index_of(workload);
    return {.latency = board_.latency(index), .curve = curves_[index].data(), .curve_count = curves_[index].size()};
}

heddle_assignment_info Scenarios::assignment(std::string_view scenario, std::string_view workload) const {
    require_prepared(true, "describe a mapping");
    const Scenario& known = find(scenario);
    const std::size_t index = index_of(workload);
    const auto share = std::ranges::find_if(
        known.mapping, [&](const Share& one) { return std::ranges::count(one.workloads, index) != 0; });
    if (share == known.mapping.end()) {
        core::fail(HEDDLE_ERROR_NOT_FOUND, "The scenario {} does not have {}.", scenario, workload);
    }
    const std::uint32_t units = known.seating[index].queue->units();
    return {.partition = static_cast<std::uint32_t>(share - known.mapping.begin()),
            .units = units,
            .cores = units * cuda::cores_per_sm(device_.info().architecture),
            .origin = known.origin,
            .confirmed = known.confirmed.empty() ? Latencies().summary() : known.confirmed[index]};
}

}  // namespace heddle::scenario
