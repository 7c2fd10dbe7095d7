#include "core/thread_pool.hpp"

#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <chrono>
#include <latch>
#include <random>
#include <stdexcept>
#include <thread>
#include <vector>

namespace heddle::testing {
namespace {

constexpr std::uint32_t most_workers = 6;

/// Checks that each task runs once, and that no two run as one worker.
void run_checked_job(std::uint64_t count, std::uint32_t workers, bool nests) {
    std::vector<int> runs(count);
    std::array<std::atomic_flag, most_workers> is_busy{};
    core::parallel_for(count, workers, [&](std::uint64_t index, std::uint32_t worker) {
        ASSERT_LT(worker, workers);
        EXPECT_FALSE(is_busy[worker].test_and_set());
        ++runs[index];
        if (nests) {
            run_checked_job(3, 3, false);
        }
        is_busy[worker].clear();
    });
    EXPECT_THAT(runs, ::testing::Each(1));
}

/// Returns only if so many threads take part.
void meet(std::uint32_t workers) {
    std::latch all(workers);
    core::parallel_for(workers, workers, [&](std::uint64_t, std::uint32_t) { all.arrive_and_wait(); });
}

TEST(ThreadPool, JobsOfManyCallersRunEachTaskOnce) {
    std::vector<std::jthread> callers;
    for (std::uint32_t seed = 0; seed < 4; ++seed) {
        callers.emplace_back([seed] {
            std::mt19937 random(seed);
            for (int job = 0; job < 1000; ++job) {
                run_checked_job(random() % 40, 1 + static_cast<std::uint32_t>(random() % most_workers), job % 8 == 0);
            }
        });
    }
}

TEST(ThreadPool, HelpersComeWheneverTheyFellAsleep) {
    std::mt19937 random(1);
    for (int job = 0; job < 300; ++job) {
        meet(2 + static_cast<std::uint32_t>(random() % (most_workers - 1)));
        std::this_thread::sleep_for(std::chrono::microseconds(random() % 200));
    }
}

TEST(ThreadPool, AFailedJobRethrowsAndLeavesThePoolWhole) {
    const auto fail_at_seven = [](std::uint64_t index, std::uint32_t) {
        if (index == 7) {
            throw std::out_of_range("seven");
        }
    };
    for (int job = 0; job < 100; ++job) {
        EXPECT_THROW(core::parallel_for(100, most_workers, fail_at_seven), std::out_of_range);
        run_checked_job(20, most_workers, false);
    }
}

}  // namespace
}  // namespace heddle::testing
