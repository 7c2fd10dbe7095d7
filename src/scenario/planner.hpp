// Finds the smallest partitions in which a scenario's workloads hold their deadlines. docs/partitions.md has the
// method.
#pragma once

#include <span>

#include "core/device.hpp"
#include "scenario/model.hpp"

namespace heddle::scenario {

/// How the planner learns of latencies.
class Gauge {
public:
    virtual ~Gauge() = default;
    virtual const Workload& workload(std::size_t index) const = 0;
    /// With nothing else running. It is asked again and again, and measures once.
    virtual heddle_latency alone(std::size_t index, std::uint32_t units) = 0;
    /// For every workload, with all of the mapping running.
    virtual std::vector<heddle_latency> together(const Mapping& mapping) = 0;
};

struct Planned {
    Mapping mapping;
    std::vector<heddle_latency> confirmed;  ///< For every workload.
};

/// Fails with HEDDLE_ERROR_DEADLINE, and names the workload that cannot fit.
Planned plan(const std::string& scenario, std::span<const std::size_t> workloads, const core::Groups& groups,
             Gauge& gauge);

}  // namespace heddle::scenario
