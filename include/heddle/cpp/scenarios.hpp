#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <exception>
#include <functional>
#include <heddle/cpp/device.hpp>
#include <heddle/cpp/library.hpp>
#include <heddle/cpp/selector.hpp>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace heddle {

/// The number of a frame that is run to measure or to warm up.
inline constexpr std::uint64_t trial_frame = HEDDLE_TRIAL_FRAME;

/// Does or queues one frame's work on the workload's queue. What it throws becomes an Error with the same message.
using Frame = std::function<void(const Queue& queue, std::uint64_t frame)>;

/// See heddle_workload.
struct Workload {
    std::string name{};
    double period_ms = 0;    ///< 0 for background work.
    double deadline_ms = 0;  ///< 0 is the period.
    double offset_ms = 0;
    std::string source{};
    Frame run{};
};

/// A partition of a scenario whose mapping is given.
struct Share {
    std::uint32_t units = 0;  ///< One may be 0, for all that is left.
    std::vector<std::string> workloads{};
};

struct ScenariosOptions {
    Step step = Step::usual;
    std::uint32_t trial_frames = 0;
    Progress progress{};
};

namespace detail {

inline const char* run_frame(void* user, heddle_queue* queue, std::uint64_t number) noexcept {
    thread_local std::string reason;
    Queue borrowed(queue);
    const char* failure = nullptr;
    try {
        (*static_cast<const Frame*>(user))(borrowed, number);
    } catch (const std::exception& error) {
        reason = error.what();
        failure = reason == heddle_last_error() && !reason.empty() ? heddle_last_error() : reason.c_str();
    } catch (...) {
        failure = "It threw an exception.";
    }
    borrowed.disown();
    return failure;
}

/// A base, so that it outlives the handle.
struct HoldsProgress {
    std::unique_ptr<Progress> progress;
};

}  // namespace detail

/// Add workloads and scenarios, prepare, and then run frames and switch. See heddle.h.
class Scenarios : private detail::HoldsProgress, public detail::Handle<heddle_scenarios, heddle_scenarios_release> {
public:
    Scenarios() = default;

    /// The mappings are kept in the plan of `selector`, which by default is the process's.
    explicit Scenarios(const Device& device, const ScenariosOptions& options = {}, const Selector& selector = {})
        : HoldsProgress{std::make_unique<Progress>(options.progress)},
          Handle(create(device, options, selector, progress.get())) {}

    /// Gives the queue that moves with the workload. Make its buffers on that.
    Queue add_workload(const Workload& workload) const {
        const heddle_workload given{.size = sizeof given,
                                    .name = detail::c_string(workload.name),
                                    .period_ms = workload.period_ms,
                                    .deadline_ms = workload.deadline_ms,
                                    .offset_ms = workload.offset_ms,
                                    .source = detail::c_string(workload.source),
                                    .run = workload.run ? detail::run_frame : nullptr,
                                    .user = new Frame(workload.run),
                                    .release_user = [](void* user) { delete static_cast<Frame*>(user); }};
        return Queue(detail::result_of<heddle_queue*>(heddle_scenarios_add_workload, handle(), &given));
    }

    /// The planner finds its mapping.
    void add(const std::string& name, const std::vector<std::string>& workloads) const { add(name, workloads, {}, {}); }

    void add_mapped(const std::string& name, const std::vector<Share>& shares) const {
        std::vector<std::string> workloads;
        std::vector<std::uint32_t> units;
        std::vector<std::uint32_t> partitions;
        for (const Share& share : shares) {
            workloads.insert(workloads.end(), share.workloads.begin(), share.workloads.end());
            partitions.resize(workloads.size(), static_cast<std::uint32_t>(units.size()));
            units.push_back(share.units);
        }
        add(name, workloads, units, partitions);
    }

    void prepare() const { check(heddle_scenarios_prepare(handle())); }
    void switch_to(const std::string& scenario) const {
        check(heddle_scenarios_switch(handle(), detail::c_string(scenario)));
    }

    /// On this thread, with the workload's own callback unless one is given. False if the scenario does not have it.
    bool run_frame(const std::string& workload, Frame frame = {}) const {
        return detail::result_of<std::int32_t>(heddle_scenarios_run_frame, handle(), detail::c_string(workload),
                                               frame ? detail::run_frame : nullptr, &frame) != 0;
    }

    /// Runs each workload's frames on a thread of its own, as they come due.
    void start() const { check(heddle_scenarios_start(handle())); }
    void stop() const { check(heddle_scenarios_stop(handle())); }

    heddle_latency latency(const std::string& workload) const { return info(workload).latency; }
    /// What the planner measured. Empty if it did not have to.
    std::vector<heddle_curve_point> curve(const std::string& workload) const {
        const heddle_workload_info known = info(workload);
        return {known.curve, known.curve + known.curve_count};
    }
    heddle_assignment_info assignment(const std::string& scenario, const std::string& workload) const {
        return detail::result_of<heddle_assignment_info>(heddle_scenarios_get_assignment, handle(),
                                                         detail::c_string(scenario), detail::c_string(workload));
    }

private:
    static heddle_scenarios* create(const Device& device, const ScenariosOptions& options, const Selector& selector,
                                    Progress* told) {
        const heddle_progress_callback tell = [](void* user, const char* stage, double done) noexcept {
            return detail::cancel_if_it_throws([&] { (*static_cast<Progress*>(user))(stage, done); });
        };
        const heddle_scenarios_options given{
            sizeof given,         selector.handle(),      options.step == Step::finest ? 1 : 0,
            options.trial_frames, *told ? tell : nullptr, told};
        return detail::result_of<heddle_scenarios*>(heddle_scenarios_create, device.handle(), &given);
    }

    void add(const std::string& name, const std::vector<std::string>& workloads,
             const std::vector<std::uint32_t>& units, const std::vector<std::uint32_t>& partitions) const {
        const auto names = detail::c_strings(workloads);
        const heddle_scenario given{sizeof given, detail::c_string(name), names.data(),     names.size(),
                                    units.data(), units.size(),           partitions.data()};
        check(heddle_scenarios_add(handle(), &given));
    }

    heddle_workload_info info(const std::string& workload) const {
        return detail::result_of<heddle_workload_info>(heddle_scenarios_get_workload, handle(),
                                                       detail::c_string(workload));
    }
};

}  // namespace heddle
