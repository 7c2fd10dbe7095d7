// Times contenders side by side, and prints one line for each comparison.
//
//     int main(int argc, char** argv) {
//         return heddle::bench::run(argc, argv, [](heddle::bench::Suite& suite) {
//             if (suite.wants("dot 2^20")) {
//                 const auto times = heddle::bench::median_seconds({{ours}, {peer}});
//                 suite.check(result == expected, "dot 2^20");
//                 suite.report("dot 2^20", times[0], "cuBLAS", times[1], heddle::bench::Target::speedup(0.97));
//             }
//         });
//     }
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <functional>
#include <heddle/heddle.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace heddle::bench {

struct Contender {
    std::function<void()> timed;
    std::function<void()> before{};  ///< Runs before each sample, off the clock.
    std::function<void()> after{};   ///< Runs after each sample, off the clock.
};

struct Sampling {
    int samples = 9;
    int calls = 1;  ///< Of `timed` in each sample: many for work that is too short for the clock.
    int warm_ups = 1;
};

inline double seconds_of(const std::function<void()>& work, int calls = 1) {
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; ++call) {
        work();
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
}

inline double median(std::vector<double> values) {
    std::ranges::sort(values);
    return (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
}

/// Each contender's median time for one call. They take turns, so that a slow spell of the machine hits all alike.
inline std::vector<double> median_seconds(const std::vector<Contender>& contenders, const Sampling& sampling = {}) {
    std::vector<std::vector<double>> samples(contenders.size());
    for (int round = -sampling.warm_ups; round < sampling.samples; ++round) {
        for (std::size_t index = 0; index < contenders.size(); ++index) {
            const Contender& contender = contenders[index];
            if (contender.before) {
                contender.before();
            }
            const double seconds = seconds_of(contender.timed, sampling.calls);
            if (contender.after) {
                contender.after();
            }
            if (round >= 0) {
                samples[index].push_back(seconds);
            }
        }
    }
    std::vector<double> medians(samples.size());
    std::ranges::transform(samples, medians.begin(), median);
    return medians;
}

inline std::string format_seconds(double seconds) {
    if (seconds >= 1) {
        return fmt::format("{:.2f} s", seconds);
    }
    return seconds >= 1e-3 ? fmt::format("{:.2f} ms", seconds * 1e3) : fmt::format("{:.2f} us", seconds * 1e6);
}

/// What our time must be, given the peer's.
struct Target {
    enum class Kind : std::uint8_t { none, speedup, time_ratio, overhead };
    Kind kind = Kind::none;
    double bound = 0;

    /// At least `factor` times the peer's speed.
    static Target speedup(double factor) { return {.kind = Kind::speedup, .bound = factor}; }
    /// At most `factor` times the peer's time.
    static Target time_ratio(double factor) { return {.kind = Kind::time_ratio, .bound = factor}; }
    /// At most `seconds` over the peer's time.
    static Target overhead(double seconds) { return {.kind = Kind::overhead, .bound = seconds}; }

    /// The ratio, the target, and whether it is met.
    std::string judge(double ours, double peer) const {
        const auto verdict = [](bool met) { return met ? "met" : "NOT MET"; };
        switch (kind) {
            case Kind::speedup:
                return fmt::format("{:.2f}x its speed, target at least {}x: {}", peer / ours, bound,
                                   verdict(peer >= bound * ours));
            case Kind::time_ratio:
                return fmt::format("{:.2f}x its time, target at most {}x: {}", ours / peer, bound,
                                   verdict(ours <= bound * peer));
            case Kind::overhead:
                return fmt::format("{:+.2f} us, target at most {:+.2f} us: {}", (ours - peer) * 1e6, bound * 1e6,
                                   verdict(ours - peer <= bound));
            case Kind::none: break;
        }
        return fmt::format("{:.2f}x its speed, no target", peer / ours);
    }
};

class Suite {
public:
    explicit Suite(std::string filter) : filter_(std::move(filter)) {}

    /// Whether the row's name holds the filter.
    bool wants(std::string_view work) const { return work.find(filter_) != std::string_view::npos; }

    /// Says so where there is none.
    static bool has_gpu() {
        const bool found = heddle::has_gpu();
        if (!found) {
            leave_out("the GPU rows", "there is no usable GPU");
        }
        return found;
    }

    static void leave_out(std::string_view work, std::string_view why) {
        print(fmt::format("Left out {}: {}.", work, why));
    }

    static void report(std::string_view work, double our_seconds, std::string_view peer, double peer_seconds,
                       const Target& target = {}) {
        print(fmt::format("{:<48} heddle {:>10} | {} {:>10} | {}", work, format_seconds(our_seconds), peer,
                          format_seconds(peer_seconds), target.judge(our_seconds, peer_seconds)));
    }

    /// A wrong result fails the program. A missed target does not, since times depend on the machine.
    void check(bool is_right, std::string_view work) {
        if (!is_right) {
            print(fmt::format("WRONG RESULT: {}", work));
            all_right_ = false;
        }
    }

    bool all_right() const { return all_right_; }

    /// At once, so that a run that is cut short keeps its rows.
    static void print(std::string_view line) {
        fmt::print("{}\n", line);
        static_cast<void>(std::fflush(stdout));
    }

private:
    std::string filter_;
    bool all_right_ = true;
};

/// The whole of main() for `bench-X [FILTER]`.
inline int run(int argc, char** argv, const std::function<void(Suite&)>& rows) noexcept {
    try {
        Suite suite(argc > 1 ? argv[1] : "");
        rows(suite);
        return suite.all_right() ? 0 : 1;
    } catch (const std::exception& error) {
        static_cast<void>(std::fprintf(stderr, "No result: %s\n", error.what()));
        return 1;
    }
}

}  // namespace heddle::bench
