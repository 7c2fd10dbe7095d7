#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string_view>

#include "core/progress.hpp"
#include "scenario/runner.hpp"
#include "scenario/trials.hpp"
#include "tuning/selector.hpp"

namespace heddle::scenario {

/// See heddle.h. One thread adds and prepares, and then any may use it.
class Scenarios {
public:
    Scenarios(core::Device& device, std::shared_ptr<tuning::Selector> selector, bool finest,
              std::uint32_t trial_frames);

    /// Its deadline may be 0, as in heddle_workload.
    std::shared_ptr<core::Queue> add(Workload workload);
    /// With no `units`, it is planned. Else `partitions` has one for each workload.
    void add(const std::string& name, const std::vector<std::string>& workloads, std::span<const std::uint32_t> units,
             std::span<const std::uint32_t> partitions);
    void prepare(core::Progress& progress);

    void switch_to(std::string_view scenario);
    /// An empty `frame` is the workload's own.
    bool run_frame(std::size_t workload, const Frame& frame);
    void start();
    void stop();

    std::size_t index_of(std::string_view workload) const;
    heddle_workload_info describe(std::string_view workload) const;
    heddle_assignment_info assignment(std::string_view scenario, std::string_view workload) const;

private:
    struct Scenario {
        std::string name;
        std::vector<std::size_t> workloads;
        Mapping mapping{};
        heddle_choice_origin origin = HEDDLE_CHOICE_UNTIMED;
        std::vector<heddle_latency> confirmed{};
        Seating seating{};
        bool is_to_be_planned = false;
    };

    void settle(Scenario& scenario, Trials& trials);
    const Scenario& find(std::string_view name) const;
    void require_prepared(bool expected, const char* attempt) const;
    std::shared_ptr<Runner> runner() const;

    core::Device& device_;
    std::shared_ptr<tuning::Selector> selector_;
    bool finest_;
    std::uint32_t trial_frames_;
    Switchboard board_;
    std::vector<Scenario> scenarios_;
    std::vector<std::vector<heddle_curve_point>> curves_;
    std::atomic<bool> is_prepared_ = false;
    mutable std::mutex runner_mutex_;
    std::shared_ptr<Runner> runner_;
};

}  // namespace heddle::scenario
