#include "scenario/switchboard.hpp"

#include <algorithm>
#include <utility>

#include "core/dealing.hpp"
#include "core/error.hpp"
#include "core/thread_pool.hpp"
#include "core/trace/trace.hpp"

namespace heddle::scenario {
namespace {

thread_local const Switchboard* in_frame_of = nullptr;

}  // namespace

std::shared_ptr<core::Queue> Switchboard::add(Workload workload) {
    std::shared_ptr<core::Queue> home = device_.create_queue(0);
    home->track.name = core::trace::keep(workload.name);
    return seats_.emplace_back(std::move(workload), std::make_shared<MovingQueue>(std::move(home))).queue;
}

Seating Switchboard::seat(const Mapping& mapping) {
    Seating seating(seats_.size());
    if (mapping.empty()) {
        return seating;
    }
    std::vector<std::uint32_t> units(mapping.size());
    std::ranges::transform(mapping, units.begin(), &Share::units);
    const std::vector<core::Range> ranges = core::deal(device_.info(), device_.groups(finest_), units);
    for (std::size_t share = 0; share < mapping.size(); ++share) {
        const core::Range& range = ranges[share];
        std::shared_ptr<core::Partition>& partition = partitions_[range];
        partition = partition != nullptr ? partition : device_.partition(finest_, range);
        for (const std::size_t index : mapping[share].workloads) {
            core::Queue*& queue = seats_[index].queues[range];
            queue = queue != nullptr ? queue : &seats_[index].queue->keep(partition->create_queue());
            seating[index] = {range, queue};
        }
    }
    return seating;
}

/// Background frames may be long, so they end while the others still run as they were. A workload that is dropped
/// first runs the frames that are due.
void Switchboard::wind_down(std::unique_lock<std::mutex>& lock, const Seating& seating) {
    const Clock::time_point now = Clock::now();
    for (std::size_t index = 0; index < seats_.size(); ++index) {
        Seat& seat = seats_[index];
        seat.is_held = seat.workload.is_background() && seat.place.queue != seating[index].queue;
        if (seat.place.queue != nullptr && seating[index].queue == nullptr) {
            seat.last_due = now;
        }
    }
    changed_.wait(lock, [&] {
        return std::ranges::none_of(seats_, [&](const Seat& seat) {
            return (seat.is_held && seat.running) || (seat.last_due == now && seat.next_due <= now);
        });
    });
}

void Switchboard::switch_to(const Seating& seating) {
    refuse_inside_a_frame("switch");
    const std::scoped_lock one_at_a_time(switch_mutex_);
    std::unique_lock lock(mutex_);
    wind_down(lock, seating);
    for (std::size_t index = 0; index < seats_.size(); ++index) {
        seats_[index].place = seating[index];
        seats_[index].is_held = false;
        seats_[index].last_due = Clock::time_point::max();
    }
    changed_.notify_all();
    const auto move_the_idle = [&] {
        for (const Seat& seat : seats_) {
            if (!seat.running && seat.place.queue != nullptr) {
                seat.queue->move_to(*seat.place.queue);
            }
        }
    };
    move_the_idle();
    changed_.wait(lock, [&] {
        return std::ranges::none_of(
            seats_, [](const Seat& seat) { return seat.running && seat.running->queue != seat.place.queue; });
    });
    move_the_idle();
}

/// Two frames may run at once only where they share no unit, or the present mapping gives both that partition.
bool Switchboard::may_start(const Seat& seat) const {
    return !seat.is_held && !seat.running && std::ranges::none_of(seats_, [&](const Seat& other) {
        return other.running && other.running->range.overlaps(seat.place.range) &&
               other.running->queue != other.place.queue;
    });
}

bool Switchboard::run_frame(std::size_t index, const Frame& frame, Clock::time_point due,
                            std::optional<Clock::time_point> next_due) {
    refuse_inside_a_frame("run a frame");
    Seat& seat = seats_[index];
    std::unique_lock lock(mutex_);
    const auto is_left_out = [&] { return seat.place.queue == nullptr || due > seat.last_due; };
    changed_.wait(lock, [&] { return is_left_out() || may_start(seat); });
    if (is_left_out()) {
        seat.next_due = next_due.value_or(seat.next_due);
        changed_.notify_all();
        return false;
    }
    const Place place = seat.running.emplace(seat.place);
    const std::uint64_t number = are_trials_ ? HEDDLE_TRIAL_FRAME : seat.frames++;
    lock.unlock();

    std::exception_ptr failure;
    const Switchboard* outer = std::exchange(in_frame_of, this);
    try {
        seat.queue->move_to(*place.queue);
        const core::Team::Scope scope(place.queue->team());
        frame(number);
    } catch (...) {
        failure = std::current_exception();
    }
    in_frame_of = outer;
    try {
        place.queue->wait();  // After a failure too, since the units are another's from here on.
    } catch (...) {
        failure = failure ? failure : std::current_exception();
    }
    const Milliseconds latency = Clock::now() - due;

    lock.lock();
    seat.running.reset();
    seat.next_due = next_due.value_or(seat.next_due);
    if (!failure) {
        seat.latencies.add(latency.count(), seat.workload.deadline_ms);
    }
    lock.unlock();
    changed_.notify_all();
    if (failure) {
        std::rethrow_exception(failure);
    }
    return true;
}

void Switchboard::expect_frame(std::size_t index, Clock::time_point due) {
    const std::scoped_lock lock(mutex_);
    seats_[index].next_due = due;
    changed_.notify_all();
}

void Switchboard::wait_for_place(std::size_t index, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, stop, [&] { return seats_[index].place.queue != nullptr && !seats_[index].is_held; });
}

void Switchboard::begin_counting(bool are_trials) {
    const std::scoped_lock lock(mutex_);
    are_trials_ = are_trials;
    for (Seat& seat : seats_) {
        seat.latencies = {};
    }
}

heddle_latency Switchboard::latency(std::size_t index) const {
    const std::scoped_lock lock(mutex_);
    return seats_[index].latencies.summary();
}

void Switchboard::refuse_inside_a_frame(const char* attempt) const {
    if (in_frame_of == this) {
        core::fail(HEDDLE_ERROR_ARGUMENT,
                   "Cannot {} from inside a frame, since that would wait for the frame to end. Do it on another "
                   "thread, or afterwards.",
                   attempt);
    }
}

}  // namespace heddle::scenario
