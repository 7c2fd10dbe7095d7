#pragma once

#include <map>

#include "core/progress.hpp"
#include "scenario/planner.hpp"
#include "scenario/switchboard.hpp"

namespace heddle::scenario {

/// The gauge that really runs frames. Nothing else may use the switchboard meanwhile.
class Trials final : public Gauge {
public:
    /// `frames` is as in heddle_scenarios_options.
    Trials(Switchboard& board, std::uint32_t frames, core::Progress& progress)
        : board_(board), frames_(frames), progress_(progress) {}

    const Workload& workload(std::size_t index) const override { return board_.workload(index); }
    heddle_latency alone(std::size_t index, std::uint32_t units) override;
    std::vector<heddle_latency> together(const Mapping& mapping) override;

    /// What alone() has measured of a workload.
    std::vector<heddle_curve_point> curve(std::size_t index) const;
    /// Switches to it, and runs a frame of each workload, so that no later one pays for a first use.
    void warm_up(const Seating& seating);

private:
    void begin(std::string stage);

    Switchboard& board_;
    std::uint32_t frames_;
    core::Progress& progress_;
    std::string stage_;
    std::map<std::pair<std::size_t, std::uint32_t>, heddle_latency> alone_;
};

}  // namespace heddle::scenario
