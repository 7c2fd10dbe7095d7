// Times one job as a kernel in Heddle, as a C++ loop and as a kernel in PoCL, all on the same memory.
#pragma once

#include <bit>
#include <cmath>
#include <span>
#include <thread>

#include "cpu/native_loops.hpp"
#include "cpu/pocl.hpp"
#include "support/bench.hpp"

namespace heddle::bench {

struct Job {
    std::string name;
    const char* kernel;
    LaunchShape shape;
    double target;  ///< The most that it may take, in times of the loop.
};

/// What a job writes. It runs twice from `initial`, so one that adds to its output does so twice.
template <class T>
struct Output {
    Buffer<T> buffer;
    T initial;
    std::vector<T> expected;
    double tolerance = 0;  ///< Relative.
};

class Arena {
public:
    explicit Arena(Suite& suite) : suite_(suite) {
        Suite::print(fmt::format("CPU kernels on {} threads of {}.", threads_, Device::cpu().name()));
        if (!loops_) {
            Suite::leave_out("the C++ loops", "they need a compiler with OpenMP, as c++ or in CXX");
        }
        if (!pocl_) {
            Suite::leave_out("PoCL", "it was not found. Debian calls it pocl-opencl-icd");
        } else if (!pocl_->has_shuffles()) {
            Suite::print(fmt::format("PoCL {} has no shuffles, so its sum uses local memory.", pocl_->version()));
        }
    }

    template <class T, class... Args>
    void compare(const Job& job, const Output<T>& output, const Args&... args) {
        std::vector<Contender> contenders;
        const auto enter = [&](const char* who, const std::function<void()>& run) {
            const auto prepare = [&output, run] {
                let_threads_rest();
                // Workers that have just woken may share a core for a while.
                for (double warmed = 0; warmed < 0.02; warmed += seconds_of(run)) {
                    std::fill_n(on_host(output.buffer), output.buffer.size(), output.initial);
                }
            };
            const auto verify = [&, who] { suite_.check(is_right(output), fmt::format("{}, {}", job.name, who)); };
            contenders.push_back({run, prepare, verify});
        };
        enter("Heddle", launcher(job.kernel, job.shape, args...));
        if (loops_) {
            auto* const loop = loops_->function<void(int, decltype(on_host(args))...)>(job.kernel);
            enter("loop", [threads = threads_, loop, ... values = on_host(args)] { loop(threads, values...); });
        }
        if (pocl_) {
            enter("PoCL", pocl_->launcher(job.kernel, job.shape, {for_pocl(args)...}));
        }
        const std::vector<double> times = median_seconds(contenders, {.warm_ups = 0});
        if (loops_) {
            Suite::report(job.name, times[0], "C++ loop", times[1], Target::time_ratio(job.target));
        }
        report_beside_pocl(job.name, times);
    }

    void compare_empty_launch(const std::string& name, const LaunchShape& shape) {
        std::vector<Contender> contenders{{launcher("empty", shape), let_threads_rest}};
        if (pocl_) {
            contenders.push_back({pocl_->launcher("empty", shape, {}), let_threads_rest});
        }
        report_beside_pocl(name, median_seconds(contenders, {.calls = 1000}));
    }

private:
    /// Idle workers spin for some milliseconds, and would take cores from the next contender.
    static void let_threads_rest() { std::this_thread::sleep_for(std::chrono::milliseconds(30)); }

    template <class T>
    static T* on_host(const Buffer<T>& buffer) {
        return std::bit_cast<T*>(buffer.info().address);
    }
    static int on_host(int number) { return number; }
    static float on_host(float number) { return number; }

    template <class T>
    static Pocl::Argument for_pocl(const Buffer<T>& buffer) {
        return {on_host(buffer), buffer.size() * sizeof(T), true};
    }
    template <class T>
    static Pocl::Argument for_pocl(const T& number) {
        return {&number, sizeof number, false};
    }

    template <class T>
    static bool is_right(const Output<T>& output) {
        const auto is_close = [&](double found, double expected) {
            return std::abs(found - expected) <= output.tolerance * std::abs(expected);
        };
        return std::ranges::equal(std::span(on_host(output.buffer), output.buffer.size()), output.expected, is_close);
    }

    template <class... Args>
    std::function<void()> launcher(const char* name, const LaunchShape& shape, const Args&... args) const {
        const Grid grid({shape.blocks[0], shape.blocks[1]}, {shape.block[0], shape.block[1]});
        return [this, grid, kernel = std::make_shared<Kernel>(module_.kernel(name)), &args...] {
            kernel->launch(grid, args...);
            queue_.wait();
        };
    }

    void report_beside_pocl(const std::string& name, const std::vector<double>& times) const {
        if (pocl_) {
            Suite::report(name, times.front(), "PoCL " + pocl_->version(), times.back(), Target::speedup(1));
        } else if (times.size() == 1) {
            Suite::print(fmt::format("{:<48} heddle {:>10}", name, format_seconds(times.front())));
        }
    }

    Suite& suite_;
    Queue queue_ = Device::cpu();
    unsigned threads_ = queue_.units();
    Module module_ = Device::cpu().compile(
#include "embedded/kernels.cu.inc"
    );
    std::optional<PeerLibrary> loops_ = native_loops();
    std::optional<Pocl> pocl_ = Pocl::open(threads_);
};

}  // namespace heddle::bench
