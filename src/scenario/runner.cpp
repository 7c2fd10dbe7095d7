#include "scenario/runner.hpp"

#include <algorithm>

#include "core/notice.hpp"
#include "core/os/threads.hpp"

namespace heddle::scenario {
namespace {

// A sleeping thread wakes late, so it sleeps less and spins for the rest. How much less follows its recent wakes.
constexpr std::chrono::microseconds least_lead{150};
constexpr std::chrono::microseconds most_lead{2000};

thread_local const Runner* serving = nullptr;

Clock::duration duration_of(double milliseconds) {
    return std::chrono::duration_cast<Clock::duration>(Milliseconds(milliseconds));
}

}  // namespace

Runner::Runner(Switchboard& board) : board_(board) {
    const Clock::time_point start = Clock::now() + std::chrono::milliseconds(2);  // For the threads to begin.
    try {
        for (std::size_t index = 0; index < board.size(); ++index) {
            if (const Workload& workload = board.workload(index); workload.run) {
                const Clock::time_point first = start + duration_of(workload.offset_ms);
                if (!workload.is_background()) {
                    board.expect_frame(index, first);  // Here, since a switch may come before the thread has begun.
                }
                threads_.emplace_back(&Runner::serve, this, index, first);
            }
        }
    } catch (...) {
        end_at(Clock::time_point::min());
        for (std::size_t index = 0; index < board.size(); ++index) {
            board.expect_frame(index);
        }
        throw;
    }
}

Runner::~Runner() {
    end_at(Clock::time_point::min());
}

void Runner::finish() {
    std::call_once(finished_, [&] { end_at(Clock::now()); });
}

void Runner::end_at(Clock::time_point last_due) {
    {
        const std::scoped_lock lock(mutex_);
        last_due_ = last_due;
    }
    ending_.notify_all();
    stop_.request_stop();
    for (; !threads_.empty(); threads_.pop_back()) {
        threads_.back().join();
    }
}

void Runner::check() const {
    const std::scoped_lock lock(mutex_);
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

bool Runner::is_own_thread() const {
    return serving == this;
}

bool Runner::sleep_until(Clock::time_point due) {
    thread_local Clock::duration lead = least_lead;
    const Clock::time_point wake = due - lead;
    const bool sleeps = Clock::now() < wake;
    std::unique_lock lock(mutex_);
    if (ending_.wait_until(lock, wake, [&] { return due > last_due_; })) {
        return false;
    }
    lock.unlock();
    const Clock::duration late = sleeps ? Clock::now() - wake : Clock::duration::zero();
    lead = std::clamp<Clock::duration>(std::max(2 * late, lead - (lead / 256)), least_lead, most_lead);
    while (Clock::now() < due) {
        std::this_thread::yield();
    }
    return true;
}

void Runner::run_periodic(std::size_t index, Clock::time_point first) {
    const Workload& workload = board_.workload(index);
    Clock::time_point due = first;
    for (std::uint64_t ticks = 1; sleep_until(due); ++ticks) {
        const Clock::time_point next = first + duration_of(static_cast<double>(ticks) * workload.period_ms);
        board_.run_frame(index, workload.run, due, next);
        due = next;
    }
}

void Runner::serve(std::size_t index, Clock::time_point first) {
    serving = this;
    const core::PunctualWakes punctual;
    const Workload& workload = board_.workload(index);
    try {
        if (!workload.is_background()) {
            run_periodic(index, first);
        } else if (sleep_until(first)) {
            for (board_.wait_for_place(index, stop_.get_token()); !stop_.stop_requested();
                 board_.wait_for_place(index, stop_.get_token())) {
                board_.run_frame(index, workload.run, Clock::now());
            }
        }
    } catch (const std::exception& error) {
        {
            const std::scoped_lock lock(mutex_);
            failure_ = failure_ ? failure_ : std::current_exception();
        }
        board_.expect_frame(index);  // The listener may wait for a thread that is switching.
        core::notice("The workload " + workload.name + " has stopped. " + error.what());
    }
    board_.expect_frame(index);
}

}  // namespace heddle::scenario
