#include "scenario/trials.hpp"

#include <algorithm>

#include "scenario/runner.hpp"

namespace heddle::scenario {
namespace {

// Where the caller gives no number of frames.
constexpr std::uint32_t usual_frames = 200;
constexpr std::uint32_t least_frames = 5;
constexpr Milliseconds longest_alone{200};
constexpr Milliseconds longest_together{3000};

}  // namespace

void Trials::begin(std::string stage) {
    stage_ = std::move(stage);
    progress_.begin(stage_.c_str());
    board_.begin_counting(true);
}

void Trials::warm_up(const Seating& seating) {
    board_.begin_counting(true);
    board_.switch_to(seating);
    for (std::size_t index = 0; index < board_.size(); ++index) {
        if (workload(index).run) {
            board_.run_frame(index, workload(index).run, Clock::now());
        }
    }
}

heddle_latency Trials::alone(std::size_t index, std::uint32_t units) {
    if (const auto known = alone_.find({index, units}); known != alone_.end()) {
        return known->second;
    }
    warm_up(board_.seat({{units, {index}}}));
    begin(fmt::format("measuring {} on {} unit{}", workload(index).name, units, units == 1 ? "" : "s"));
    const std::uint32_t frames = frames_ != 0 ? frames_ : usual_frames;
    const Clock::time_point start = Clock::now();
    for (std::uint32_t done = 0;
         done < frames && (frames_ != 0 || done < least_frames || Clock::now() - start < longest_alone); ++done) {
        board_.run_frame(index, workload(index).run, Clock::now());
        progress_.report(static_cast<double>(done) / frames);
    }
    return alone_[{index, units}] = board_.latency(index);
}

std::vector<heddle_latency> Trials::together(const Mapping& mapping) {
    warm_up(board_.seat(mapping));
    begin("running all together");
    std::map<std::size_t, std::uint64_t> wanted;
    for (const Share& share : mapping) {
        for (const std::size_t index : share.workloads) {
            if (const double period = workload(index).period_ms; period != 0) {
                wanted[index] = frames_ != 0 ? frames_
                                             : static_cast<std::uint64_t>(std::clamp<double>(
                                                   longest_together.count() / period, least_frames, usual_frames));
            }
        }
    }
    std::vector<heddle_latency> latencies(board_.size());
    Runner runner(board_);
    // A workload that cannot keep up falls ever further behind, so it ends once too many deadlines are missed.
    for (double done = 0; done < 1;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        runner.check();
        for (std::size_t index = 0; index < latencies.size(); ++index) {
            latencies[index] = board_.latency(index);
        }
        done = 1;
        bool has_failed = false;
        for (const auto& [index, frames] : wanted) {
            const heddle_latency& latency = latencies[index];
            done = std::min(done, static_cast<double>(latency.frames) / static_cast<double>(frames));
            has_failed |=
                latency.missed > least_frames && misses_too_many(latency.missed, std::max(frames, latency.frames));
        }
        done = has_failed && done > 0 ? 1 : done;
        progress_.report(done);
    }
    return latencies;
}

std::vector<heddle_curve_point> Trials::curve(std::size_t index) const {
    std::vector<heddle_curve_point> points;
    for (const auto& [where, latency] : alone_) {
        if (where.first == index) {
            points.push_back({where.second, latency});
        }
    }
    return points;
}

}  // namespace heddle::scenario
