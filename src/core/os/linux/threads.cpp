#include "core/os/threads.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>

#include <cerrno>
#include <csignal>
#include <thread>
#include <utility>

#include "core/os/aside.hpp"

namespace heddle::core {
namespace {

static_assert(sizeof(CpuSet) == sizeof(cpu_set_t));

std::error_code error_of(int result) {
    return {result == 0 ? 0 : errno, std::generic_category()};
}

/// New threads inherit this mask. A fault that is blocked would end the process without calling the program's handler.
class BlockedSignals {
public:
    BlockedSignals() {
        sigset_t blocked;
        sigfillset(&blocked);
        for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) {
            sigdelset(&blocked, fault);
        }
        pthread_sigmask(SIG_SETMASK, &blocked, &previous_);
    }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }

private:
    sigset_t previous_{};
};

}  // namespace

std::error_code get_affinity(CpuSet& cpus) {
    return error_of(sched_getaffinity(0, sizeof cpus, reinterpret_cast<cpu_set_t*>(&cpus)));
}

std::error_code set_affinity(const CpuSet& cpus) {
    return error_of(sched_setaffinity(0, sizeof cpus, reinterpret_cast<const cpu_set_t*>(&cpus)));
}

std::future<void> run_aside(std::function<void()> body) {
    const BlockedSignals blocked;
    return std::async(std::launch::async | std::launch::deferred, std::move(body));
}

void start_helper(std::function<void()> body) {
    const BlockedSignals blocked;
    std::thread(std::move(body)).detach();
}

PunctualWakes::PunctualWakes() {
    prctl(PR_SET_TIMERSLACK, 1UL);
}

PunctualWakes::~PunctualWakes() {
    prctl(PR_SET_TIMERSLACK, 0UL);  // The default.
}

bool is_last_thread_at_exit() {
    return false;
}

}  // namespace heddle::core
