// The scenario file. Names, times and mappings are only read here: the library judges them.
#pragma once

#include <heddle/cpp/module.hpp>
#include <heddle/cpp/scenarios.hpp>
#include <string>
#include <vector>

#include "launching/launch_shape.hpp"
#include "support/os.hpp"

namespace heddle::cli {

struct WorkloadEntry {
    Workload timing;  ///< With no source text and no callback yet.
    Path source;
    CompileOptions compile;
    std::string kernel;
    std::vector<std::string> arguments;  ///< As `heddle run` takes them.
    LaunchShape shape;
};

struct ScenarioEntry {
    std::string name;
    std::vector<std::string> workloads;
    std::vector<Share> partitions;  ///< Empty if the planner is to find them.
};

struct ScenarioFile {
    Path path;
    Step step = Step::usual;
    std::vector<WorkloadEntry> workloads;
    std::vector<ScenarioEntry> scenarios;

    /// Of a workload that it has.
    const Workload& timing_of(const std::string& workload) const;
};

ScenarioFile read_scenario_file(const Path& path);

}  // namespace heddle::cli
