#pragma once

#include <atomic>
#include <cstdint>
#include <vector>

#include "core/thread_pool.hpp"

namespace heddle::cpu {

/// Gives each thread the same run of tasks at every launch, so that it finds their data in its own cache. A thread
/// that has done its run takes from the others'.
class TaskHomes {
public:
    TaskHomes(std::uint64_t tasks, std::uint32_t threads) : tasks_(tasks), homes_(tasks == 1 ? 0 : threads) {}

    /// Call it once for each task, from any thread.
    std::uint64_t take() {
        for (std::uint64_t tried = core::helper_number(); !homes_.empty(); ++tried) {
            const std::uint64_t home = tried % homes_.size();
            const std::uint64_t first = home * tasks_ / homes_.size();
            const std::uint64_t count = ((home + 1) * tasks_ / homes_.size()) - first;
            std::atomic<std::uint64_t>& taken = homes_[home].taken;
            if (taken.load(std::memory_order_relaxed) < count) {
                if (const std::uint64_t index = taken++; index < count) {
                    return first + index;
                }
            }
        }
        return 0;
    }

private:
    struct alignas(64) Home {
        std::atomic<std::uint64_t> taken = 0;
    };

    std::uint64_t tasks_;
    std::vector<Home> homes_;
};

}  // namespace heddle::cpu
