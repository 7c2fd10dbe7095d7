#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "scenario/rig.hpp"

namespace heddle::cli {

/// What happened from one start of the workloads to their stop.
struct Played {
    struct Result {
        std::string workload;
        heddle_latency latency;
    };

    std::vector<std::string> scenarios;
    double seconds = 0;
    std::uint32_t switches = 0;
    std::vector<Result> results;  ///< In the file's order.
};

/// Runs the first of `turns`, and switches to the next, round and round, at even intervals. After Ctrl-C it gives what
/// was done by then.
Played play(Rig& rig, std::span<const ScenarioEntry* const> turns, double seconds, std::uint32_t switches);

}  // namespace heddle::cli
