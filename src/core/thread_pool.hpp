#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/os/threads.hpp"

namespace heddle::core {

/// The CPU threads that this process may run on, and has the quota to keep busy.
std::uint32_t hardware_threads();

/// A helper's number in its pool, from 1, which it keeps from job to job. 0 on any other thread.
std::uint32_t helper_number();

/// Runs task(index, worker) for each index below `count`, on the caller and on pooled threads, `workers` in all at
/// most. Indices are handed out in ascending order. The caller is worker 0, and one worker runs one task at a time.
/// After a task throws, no more are started, and the first exception is rethrown here.
void parallel_for(std::uint64_t count, std::uint32_t workers,
                  const std::function<void(std::uint64_t index, std::uint32_t worker)>& task);

class ThreadPool;

/// A pool whose threads are pinned to some of the processor's.
class Team {
public:
    /// While it lives, this thread is pinned too, and its parallel_for uses the team. A null team changes nothing.
    class Scope {
    public:
        explicit Scope(const Team* team) {
            if (team != nullptr) {
                enter(*team);
            }
        }
        ~Scope() {
            if (has_entered_) {
                leave();
            }
        }
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;

    private:
        void enter(const Team& team);
        void leave();

        bool has_entered_ = false;
        const Team* outer_ = nullptr;
        CpuSet outer_cpus_;
    };

    explicit Team(std::vector<std::uint32_t> cpus);
    ~Team();
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;

    std::span<const std::uint32_t> cpus() const { return cpus_; }
    /// Null in a forked child, where its threads are gone.
    ThreadPool* pool() const;

private:
    std::vector<std::uint32_t> cpus_;
    CpuSet set_{};
    std::uint32_t generation_;
    std::shared_ptr<ThreadPool> pool_;
};

}  // namespace heddle::core
