#include "core/thread_pool.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <condition_variable>
#include <exception>
#include <forward_list>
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

constexpr std::size_t cache_line = 64;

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
    std::atomic_flag failed{};
    std::exception_ptr failure{};
    alignas(cache_line) std::atomic<std::uint64_t> next = 0;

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

/// Where one job after another is offered. A helper joins in one atomic step and leaves in another, since a lock that
/// all of them wanted at once would take longer than a small job.
struct Board {
    Board* older = nullptr;
    /// Whoever lowers it from above 0 has joined, and the job waits for them.
    std::atomic<std::int64_t> seats = 0;
    Job* job = nullptr;
    alignas(cache_line) std::atomic<std::int64_t> helpers_done = 0;
    std::atomic<bool> is_awaited = false;
    std::atomic_flag is_taken{};
};

thread_local const Team* this_threads_team = nullptr;
thread_local std::uint32_t this_threads_number = 0;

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
        const std::uint32_t seats = job.workers - 1;
        grow_to(seats);
        Board& board = take_board();
        board.job = &job;
        board.helpers_done = 0;
        board.seats = seats;
        wake(wanted_ += seats);
        job.work(0);
        await_helpers(board, seats - std::max<std::int64_t>(board.seats.exchange(0), 0));
        wanted_ -= seats;
        board.is_taken.clear();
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

    void grow_to(std::uint32_t threads) {
        if (threads_ >= threads) {
            return;
        }
        const auto lock = lock_awake();
        try {
            for (; threads_ < threads; ++threads_) {
                start_helper([self = shared_from_this(), team = this_threads_team, number = threads_ + 1] {
                    this_threads_number = number;
                    this_threads_team = team;
                    self->serve();
                });
            }
        } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same work.
        }
    }

    Board& take_board() {
        for (Board* board = newest_board_; board != nullptr; board = board->older) {
            if (!board->is_taken.test_and_set()) {
                return *board;
            }
        }
        const auto lock = lock_awake();
        Board& board = boards_.emplace_front();
        board.is_taken.test_and_set();
        board.older = newest_board_;
        newest_board_ = &board;
        return board;
    }

    /// Until so many are awake. Each that is woken costs the caller a system call.
    void wake(std::uint32_t wanted) {
        const std::uint32_t asleep = asleep_;
        const std::uint32_t threads = threads_;
        if (asleep == 0 || threads - asleep >= wanted) {
            return;
        }
        lock_awake().unlock();  // Now all that count as asleep are waiting.
        if (wanted >= threads) {
            job_offered_.notify_all();
            return;
        }
        for (std::uint32_t awake = threads - asleep; awake < wanted; ++awake) {
            job_offered_.notify_one();
        }
    }

    void await_helpers(Board& board, std::int64_t joined) {
        const auto are_done = [&] { return board.helpers_done == joined; };
        if (!spin_until(are_done)) {
            std::unique_lock lock(mutex_);
            board.is_awaited = true;
            helper_left_.wait(lock, are_done);
            board.is_awaited = false;
        }
    }

    Board* board_with_seats() const {
        Board* board = newest_board_;
        while (board != nullptr && board->seats <= 0) {
            board = board->older;
        }
        return board;
    }

    bool help() {
        Board* board = board_with_seats();
        const std::int64_t seat = board == nullptr ? 0 : board->seats--;
        if (seat <= 0) {
            return false;
        }
        board->job->work(board->job->workers - static_cast<std::uint32_t>(seat));
        ++board->helpers_done;  // The job may be gone from here on.
        if (board->is_awaited) {
            const auto lock = lock_awake();
            helper_left_.notify_all();
        }
        return true;
    }

    void serve() {
        const StandardFloatMode float_mode;
        for (;;) {
            if (spin_until([this] { return help(); })) {
                continue;
            }
            std::unique_lock lock(mutex_);
            if (is_dismissed_) {
                return;
            }
            // Counted before it looks, so that it sees a new job or the job's caller sees it. One that is woken too
            // late for its job stays awake for the next.
            ++asleep_;
            if (board_with_seats() == nullptr) {
                job_offered_.wait(lock);  // NOLINT(bugprone-spuriously-wake-up-functions)
            }
            --asleep_;
        }
    }

    /// Helpers read it as they spin, so it lies apart from what each job writes.
    alignas(cache_line) std::atomic<Board*> newest_board_ = nullptr;
    std::forward_list<Board> boards_;
    std::atomic<std::uint32_t> threads_ = 0;
    bool is_dismissed_ = false;
    /// The seats of all running jobs.
    alignas(cache_line) std::atomic<std::uint32_t> wanted_ = 0;
    std::atomic<std::uint32_t> asleep_ = 0;
    std::mutex mutex_;
    std::condition_variable job_offered_;
    std::condition_variable helper_left_;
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

std::uint32_t helper_number() {
    return this_threads_number;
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
