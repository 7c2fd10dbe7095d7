// The driver loads this plug-in during cuInit, as CUDA_INJECTION64_PATH tells it to. It is a guest in the program: it
// prints nothing, takes no signal, and leaves CUPTI's one subscription to callbacks free.
#include <fmt/format.h>
#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <thread>

#include "core/files.hpp"
#include "records.hpp"

namespace heddle::cupti {
namespace {

using namespace std::chrono_literals;

/// A flush skips a buffer with unfinished work in it, so a busy program that is killed loses a buffer: keep it small.
constexpr std::size_t buffer_bytes = 64 << 10;
constexpr auto flush_period = 100ms;

class Tracer {
public:
    explicit Tracer(const std::string& folder) : writer_(folder) {}

    void start();

private:
    static void give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records);
    static void take_buffer(CUctx_st*, std::uint32_t, std::uint8_t* buffer, std::size_t size, std::size_t used);
    static void on_exit();

    void check(Result result, const char* call) const;
    static void start_flushing();
    bool flush(bool is_last);

    /// Nothing may be thrown into CUPTI or the program. A forked child has the parent's records, and must not repeat
    /// them.
    template <class Add>
    void spool(const Add& add) noexcept {
        if (getpid() != pid_) {
            return;
        }
        try {
            const std::scoped_lock lock(writer_mutex_);
            if (!is_out_of_memory_) {
                add();
                writer_.write();
            }
        } catch (const std::bad_alloc&) {
            is_out_of_memory_ = true;
        }
    }

    const pid_t pid_ = getpid();
    DriverFunctions driver_;
    Library cupti_;
    std::atomic<bool> has_records_ = false;
    std::atomic<bool> is_out_of_memory_ = false;

    std::mutex flush_mutex_;
    std::atomic<bool> knows_gpus_ = false;
    bool has_ended_ = false;

    std::mutex writer_mutex_;
    spool::Writer writer_;
};

/// Never destroyed: CUPTI may return buffers until the process is gone.
Tracer* tracer = nullptr;

void Tracer::give_buffer(std::uint8_t** buffer, std::size_t* size, std::size_t* most_records) {
    tracer->has_records_ = true;
    *buffer = static_cast<std::uint8_t*>(std::calloc(buffer_bytes, 1));
    *size = *buffer != nullptr ? buffer_bytes : 0;
    *most_records = 0;
}

void Tracer::take_buffer(CUctx_st*, std::uint32_t, std::uint8_t* buffer, std::size_t, std::size_t used) {
    tracer->spool([&] { add_records(tracer->cupti_, {buffer, used}, tracer->writer_); });
    std::free(buffer);
}

void Tracer::on_exit() {
    if (getpid() == tracer->pid_) {
        tracer->flush(true);
    }
}

void Tracer::check(Result result, const char* call) const {
    if (result != success) {
        const char* name = nullptr;
        cupti_.cuptiGetResultString(result, &name);
        throw std::runtime_error(fmt::format(
            "{} of {} failed with {} ({}). Check that this CUPTI is as new as the GPU and no newer than the driver, "
            "and "
            "that no other profiler is attached. HEDDLE_CUPTI chooses another, unless the program loads its own.",
            call, cupti_.path, name != nullptr ? name : "an error", result));
    }
}

/// False once the trace has ended.
bool Tracer::flush(bool is_last) {
    const std::scoped_lock lock(flush_mutex_);
    if (has_ended_) {
        return false;
    }
    has_ended_ = is_last;
    // The first record shows that cuInit has returned. CUPTI's own callbacks must not call the driver.
    const bool has_records = has_records_;
    if (has_records && !knows_gpus_) {
        for (const auto& gpu : describe_gpus(driver_)) {
            spool([&] { writer_.add(gpu.first, gpu.second); });
            knows_gpus_ = true;
        }
    }
    if (!is_last) {
        if (has_records) {
            cupti_.cuptiActivityFlushAll(0);
        }
    } else if (cupti_.cuptiActivityFlushAll(flush_forced) == success || !has_records_) {
        spool([&] {
            add_records(cupti_, {}, writer_);
            writer_.add(spool::End{});
        });
    }
    return true;
}

/// CUPTI's own periodic flush returns only full buffers.
void Tracer::start_flushing() {
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const auto run = [](void*) -> void* {
        do {
            // Sooner at first, since a brief program's driver may be gone before the exit handler can ask about GPUs.
            std::this_thread::sleep_for(tracer->knows_gpus_ ? flush_period : flush_period / 10);
        } while (tracer->flush(false));
        return nullptr;
    };
    if (pthread_t thread{}; pthread_create(&thread, nullptr, run, nullptr) == 0) {
        pthread_detach(thread);
    }
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

void Tracer::start() {
    try {
        driver_ = loaded_driver();
        cupti_ = open_cupti(driver_);
        check(cupti_.cuptiActivityRegisterCallbacks(give_buffer, take_buffer), "cuptiActivityRegisterCallbacks");
        for (const Kind kind : {Kind::context, Kind::kernel, Kind::copy, Kind::peer_copy, Kind::fill}) {
            check(cupti_.cuptiActivityEnable(kind), "cuptiActivityEnable");
        }
        std::atexit(on_exit);  // After CUPTI has registered its own, so that this one runs first.
        start_flushing();
    } catch (const std::exception& error) {
        spool([&] { writer_.add(spool::Problem{}, error.what()); });
    }
}

}  // namespace
}  // namespace heddle::cupti

/// Always tells the driver that all is well: the program runs whether or not it can be traced.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
    using namespace heddle;
    static std::atomic_flag is_started;
    const std::string folder = core::environment(spool::folder_variable);
    if (!folder.empty() && !is_started.test_and_set()) {
        cupti::tracer = new cupti::Tracer(folder);
        cupti::tracer->start();
    }
    return 1;
}
