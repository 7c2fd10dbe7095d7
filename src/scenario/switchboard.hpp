// Lets frames in, so that a change of mapping loses none and shares no unit.
#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <stop_token>

#include "scenario/latencies.hpp"
#include "scenario/model.hpp"
#include "scenario/moving_queue.hpp"

namespace heddle::scenario {

/// Where a workload runs.
struct Place {
    core::Range range;
    core::Queue* queue = nullptr;  ///< Null for a workload that is left out.
};

/// A place for each workload.
using Seating = std::vector<Place>;

/// Any thread may switch, run frames and read, once one has added and seated all.
class Switchboard {
public:
    Switchboard(core::Device& device, bool finest) : device_(device), finest_(finest) {}

    std::shared_ptr<core::Queue> add(Workload workload);
    std::size_t size() const { return seats_.size(); }
    const Workload& workload(std::size_t index) const { return seats_[index].workload; }

    /// Makes the partitions and queues that are not there yet.
    Seating seat(const Mapping& mapping);
    /// It allocates nothing.
    void switch_to(const Seating& seating);

    /// Runs a frame that came due at `due`, and waits for its work. False if the workload is left out. `next_due` is
    /// when the caller will come with the next one, which a switch that drops the workload waits for if it is past.
    /// Without it, another caller's promise stands.
    bool run_frame(std::size_t index, const Frame& frame, Clock::time_point due,
                   std::optional<Clock::time_point> next_due = std::nullopt);
    /// The same promise for a first frame. The default withdraws it.
    void expect_frame(std::size_t index, Clock::time_point due = Clock::time_point::max());
    /// Until the workload has a place, or `stop` is asked for.
    void wait_for_place(std::size_t index, const std::stop_token& stop);

    /// While they are trials, frames are numbered HEDDLE_TRIAL_FRAME. It clears the statistics.
    void begin_counting(bool are_trials);
    heddle_latency latency(std::size_t index) const;
    /// Refuses a call from inside a frame, which would wait for itself.
    void refuse_inside_a_frame(const char* attempt) const;

private:
    struct Seat {
        Workload workload;
        std::shared_ptr<MovingQueue> queue;
        std::map<core::Range, core::Queue*> queues{};
        Place place{};
        std::optional<Place> running{};  ///< Where its present frame is.
        bool is_held = false;
        Clock::time_point last_due = Clock::time_point::max();  ///< While it is being dropped.
        Clock::time_point next_due = Clock::time_point::max();
        std::uint64_t frames = 0;
        Latencies latencies{};
    };

    bool may_start(const Seat& seat) const;
    void wind_down(std::unique_lock<std::mutex>& lock, const Seating& seating);

    core::Device& device_;
    bool finest_;
    std::map<core::Range, std::shared_ptr<core::Partition>> partitions_;
    std::deque<Seat> seats_;
    bool are_trials_ = false;
    std::mutex switch_mutex_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
};

}  // namespace heddle::scenario
