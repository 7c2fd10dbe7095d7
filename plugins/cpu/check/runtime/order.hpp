// Which of the accesses that a block's threads have made since its latest barrier happen before which: vector clocks.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "runtime/waits.hpp"

namespace heddle::cpu::plugin::check {

class Order {
public:
    explicit Order(std::uint32_t threads) : threads_(threads) {}

    /// All that went before is ordered before all that follows.
    void barrier() { ++interval_; }
    std::uint64_t interval() const { return interval_; }

    /// The thread's own time, which moves on whenever another could learn it.
    std::uint32_t now(std::uint32_t thread) const { return threads_[thread].time; }
    /// Whether what `other` did at `time` happens before what `thread` does now.
    bool knows(std::uint32_t thread, std::uint32_t other, std::uint32_t time) const;

    /// Each lane of `mask` calls this as it leaves a shuffle, a vote or __syncwarp().
    void leave_warp_wait(std::uint32_t thread, std::uint32_t mask);
    void acquire(std::uint32_t thread, const void* address);
    void release(std::uint32_t thread, const void* address);

private:
    /// The latest time of each thread that is known. Most know only of their own warp, so it is kept by warps.
    class Clock {
    public:
        std::uint32_t at(std::uint64_t interval, std::uint32_t thread) const;
        void set(std::uint64_t interval, std::uint32_t thread, std::uint32_t time);
        void join(std::uint64_t interval, const Clock& other);
        void clear() { warps_ = 0; }

    private:
        using Lanes = std::array<std::uint32_t, warp_threads>;

        std::uint32_t known_warps(std::uint64_t interval) const { return interval == interval_ ? warps_ : 0; }
        Lanes& lanes_of(std::uint64_t interval, std::uint32_t warp);

        std::uint64_t interval_ = 0;
        std::uint32_t warps_ = 0;
        std::vector<Lanes> times_;
    };

    struct Thread {
        Clock clock;
        std::uint32_t time = 1;
        std::uint64_t joined_in = 0;  ///< The interval, if an earlier lane has done this one's part of a warp's wait.
    };

    void release(std::uint32_t thread, Clock& into);
    Clock& clock_at(const void* address);

    std::uint64_t interval_ = 1;
    std::vector<Thread> threads_;
    std::vector<Clock> addresses_;
    Clock warp_;
};

}  // namespace heddle::cpu::plugin::check
