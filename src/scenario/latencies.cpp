#include "scenario/latencies.hpp"

#include <algorithm>
#include <cmath>

namespace heddle::scenario {
namespace {

constexpr double least_ms = 1e-4;
constexpr double growth = 1.01;

}  // namespace

void Latencies::add(double milliseconds, double deadline_ms) {
    const double bin = std::ceil(std::log(std::max(milliseconds, least_ms) / least_ms) / std::log(growth));
    ++counts_[std::min(static_cast<std::size_t>(bin), counts_.size() - 1)];
    ++frames_;
    missed_ += milliseconds > deadline_ms ? 1 : 0;
    worst_ms_ = std::max(worst_ms_, milliseconds);
}

double Latencies::percentile(std::uint64_t percent) const {
    std::size_t bin = 0;
    for (std::uint64_t below = counts_[0]; 100 * below < percent * frames_;) {
        below += counts_[++bin];
    }
    return std::min(worst_ms_, least_ms * std::pow(growth, bin));
}

heddle_latency Latencies::summary() const {
    return frames_ == 0 ? heddle_latency{0, 0, NAN, NAN, NAN}
                        : heddle_latency{frames_, missed_, percentile(50), percentile(99), worst_ms_};
}

}  // namespace heddle::scenario
