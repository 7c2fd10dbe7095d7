#include "core/os/threads.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>

#include <cerrno>
#include <csignal>
#include <new>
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

void run_on_stack_of(std::size_t bytes, const std::function<void()>& body) {
    std::packaged_task<void()> task(std::cref(body));
    const auto run = [](void* given) -> void* {
        (*static_cast<std::packaged_task<void()>*>(given))();
        return nullptr;
    };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, bytes);
    pthread_t thread = {};
    const auto start = [&] {
        const BlockedSignals blocked;
        return pthread_create(&thread, &attributes, run, &task);
    };
    const int refusal = start();
    pthread_attr_destroy(&attributes);
    if (refusal != 0) {
        throw std::bad_alloc();
    }
    pthread_join(thread, nullptr);
    task.get_future().get();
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
