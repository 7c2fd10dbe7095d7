#pragma once

#include <heddle/heddle.h>

#include <array>
#include <cstdint>

namespace heddle::scenario {

/// A workload holds its deadline if it misses at most 1% of them.
constexpr bool misses_too_many(std::uint64_t missed, std::uint64_t frames) {
    return 100 * missed > frames;
}

/// A histogram, so that a program may run for ever.
class Latencies {
public:
    void add(double milliseconds, double deadline_ms);
    heddle_latency summary() const;

private:
    double percentile(std::uint64_t percent) const;

    std::array<std::uint64_t, 2400> counts_{};  ///< Each bin ends 1% above the one before, from 0.1 us to half an hour.
    std::uint64_t frames_ = 0;
    std::uint64_t missed_ = 0;
    double worst_ms_ = 0;
};

}  // namespace heddle::scenario
