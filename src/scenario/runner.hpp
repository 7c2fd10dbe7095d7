#pragma once

#include <exception>
#include <thread>
#include <vector>

#include "scenario/switchboard.hpp"

namespace heddle::scenario {

/// A thread for each workload that has a callback, which runs its frames as they come due. A late one skips none.
/// Its destructor leaves those that have not begun.
class Runner {
public:
    explicit Runner(Switchboard& board);
    ~Runner();
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;

    /// Runs the frames that are due by now, and ends. Each of several callers waits for that.
    void finish();
    /// Throws what the first frame that failed did. That workload has run no more.
    void check() const;
    /// Whether this is one of its threads, which cannot wait for them.
    bool is_own_thread() const;

private:
    void serve(std::size_t index, Clock::time_point first);
    void run_periodic(std::size_t index, Clock::time_point first);
    /// False if a frame that is due then is not to be run.
    bool sleep_until(Clock::time_point due);
    void end_at(Clock::time_point last_due);

    Switchboard& board_;
    mutable std::mutex mutex_;
    std::condition_variable ending_;
    Clock::time_point last_due_ = Clock::time_point::max();
    std::stop_source stop_;
    std::once_flag finished_;
    std::exception_ptr failure_;
    std::vector<std::thread> threads_;
};

}  // namespace heddle::scenario
