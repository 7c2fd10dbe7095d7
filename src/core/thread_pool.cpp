#include "core/thread_pool.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <tuple>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "core/float_mode.hpp"
#include "core/os/cpu_quota.hpp"
#include "core/process.hpp"

namespace heddle::core {
namespace {

using Task = std::function<void(std::uint64_t, std::uint32_t)>;

/// Waking a sleeping thread takes tens of microseconds, longer than the gap between an algorithm's passes.
template <class Condition>
bool spin_until(Condition condition) {
    constexpr std::chrono::microseconds patience{100};
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) {
            return false;
        }
    }
    return true;
}

struct Job {
    const Task& task;
    std::uint64_t count;
    std::uint32_t workers;
    std::uint32_t joined = 1;
    std::atomic<std::uint32_t> helping = 0;
    std::atomic<std::uint64_t> next = 0;
    std::atomic_flag failed{};
    std::exception_ptr failure{};

    void work(std::uint32_t worker) noexcept {
        try {
            for (std::uint64_t index = next++; index < count; index = next++) {
                task(index, worker);
            }
        } catch (...) {
            next = count;
            if (!failed.test_and_set()) {
                failure = std::current_exception();
            }
        }
    }
};

thread_local const Team* this_threads_team = nullptr;

}  // namespace

/// The caller always works on its own job, so a job never waits for a thread to be free, and jobs may nest.
/// Its threads inherit the affinity of the caller that makes them, and keep the pool alive.
class ThreadPool : public std::enable_shared_from_this<ThreadPool> {
public:
    void dismiss() {
        const auto lock = lock_awake();
        is_dismissed_ = true;
        job_offered_.notify_all();
    }

    void run(Job& job) {
        offer(job);
        job.work(0);
        withdraw(job);
        const auto finished = [&] { return job.helping == 0; };
        if (!spin_until(finished)) {
            std::unique_lock lock(mutex_);
            helper_left_.wait(lock, finished);
        }
    }

private:
    /// The lock is held for far less time than a sleep on it would take.
    std::unique_lock<std::mutex> lock_awake() {
        std::unique_lock lock(mutex_, std::try_to_lock);
        if (!lock && !spin_until([&] { return lock.try_lock(); })) {
            lock.lock();
        }
        return lock;
    }

    void offer(Job& job) {
        {
            const auto lock = lock_awake();
            grow_to(job.workers - 1);
            open_jobs_.push_back(&job);
            has_jobs_ = true;
        }
        for (std::uint32_t helper = 1; helper < job.workers; ++helper) {
            job_offered_.notify_one();
        }
    }

    void withdraw(Job& job) {
        const auto lock = lock_awake();
        close(job);
    }

    void close(Job& job) {
        std::erase(open_jobs_, &job);
        has_jobs_ = !open_jobs_.empty();
    }

    void grow_to(std::uint32_t threads) {
        try {
            for (; threads_ < threads; ++threads_) {
                start_helper([self = shared_from_this(), team = this_threads_team] {
                    this_threads_team = team;
                    self->serve();
                });
            }
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same work.
        }
    }

    void serve() {
        const StandardFloatMode float_mode;
        for (;;) {
            std::unique_lock lock(mutex_, std::defer_lock);
            if (!spin_until([&] { return has_jobs_ && lock.try_lock(); })) {
                lock.lock();
                job_offered_.wait(lock, [&] { return !open_jobs_.empty() || is_dismissed_; });
            }
            if (is_dismissed_) {
                return;
            }
            if (open_jobs_.empty()) {
                continue;
            }
            Job& job = *open_jobs_.front();
            const std::uint32_t worker = job.joined++;
            ++job.helping;
            if (job.joined == job.workers) {
                close(job);
            }
            lock.unlock();
            job.work(worker);
            if (--job.helping == 0) {  // The job may be gone from here on.
                lock = lock_awake();
                helper_left_.notify_all();
            }
        }
    }

    std::mutex mutex_;
    std::condition_variable job_offered_;
    std::condition_variable helper_left_;
    std::vector<Job*> open_jobs_;
    std::atomic<bool> has_jobs_ = false;
    std::uint32_t threads_ = 0;
    bool is_dismissed_ = false;
};

namespace {

struct Unpinned {
    std::shared_ptr<ThreadPool> pool = std::make_shared<ThreadPool>();
};

PerProcess<Unpinned> unpinned;

struct Quota {
    std::uint32_t threads = cpu_quota();
};

PerProcess<Quota> quota;

}  // namespace

std::uint32_t hardware_threads() {
    CpuSet allowed{};
    std::uint32_t threads = get_affinity(allowed) ? std::thread::hardware_concurrency() : 0;
    for (const std::uint64_t word : allowed.words) {
        threads += std::popcount(word);
    }
    return std::clamp(threads, 1U, quota.get().threads);
}

void parallel_for(std::uint64_t count, std::uint32_t workers, const Task& task) {
    const Team* team = this_threads_team;
    workers = team == nullptr           ? workers
              : team->pool() == nullptr ? 1
                                        : std::min(workers, static_cast<std::uint32_t>(team->cpus().size()));
    Job job{
        .task = task, .count = count, .workers = static_cast<std::uint32_t>(std::min<std::uint64_t>(workers, count))};
    if (job.workers > 1) {
        (team == nullptr ? *unpinned.get().pool : *team->pool()).run(job);
    } else {
        job.work(0);
    }
    if (job.failure) {
        std::rethrow_exception(job.failure);
    }
}

Team::Team(std::vector<std::uint32_t> cpus)
    : cpus_(std::move(cpus)), generation_(fork_generation()), pool_(std::make_shared<ThreadPool>()) {
    for (const std::uint32_t cpu : cpus_) {
        set_.add(cpu);
    }
}

Team::~Team() {
    if (pool() != nullptr) {
        pool_->dismiss();
    }
}

ThreadPool* Team::pool() const {
    return generation_ == fork_generation() ? pool_.get() : nullptr;
}

void Team::Scope::enter(const Team& team) {
    if (this_threads_team == &team) {
        return;
    }
    std::error_code error = get_affinity(outer_cpus_);
    error = error ? error : set_affinity(team.set_);
    if (error) {
        fail(HEDDLE_ERROR_DEVICE, "Cannot pin a thread to the CPUs {}: {}. Check that the process may still use them.",
             fmt::join(team.cpus_, ", "), error.message());
    }
    outer_ = std::exchange(this_threads_team, &team);
    has_entered_ = true;
}

void Team::Scope::leave() {
    this_threads_team = outer_;
    std::ignore = set_affinity(outer_cpus_);
}

}  // namespace heddle::core
