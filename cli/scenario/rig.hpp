#pragma once

#include <atomic>
#include <deque>
#include <heddle/cpp/device.hpp>
#include <heddle/cpp/scenarios.hpp>
#include <vector>

#include "launching/kernel_arguments.hpp"
#include "scenario/arguments.hpp"
#include "scenario/file.hpp"
#include "support/common_arguments.hpp"

namespace heddle::cli {

/// A scenario file on a device: its kernels compiled, its arrays uploaded and its scenarios prepared.
class Rig {
public:
    /// Plans the mappings that neither the file nor the plan has.
    Rig(const CommonArguments& common, const ScenarioArguments& arguments);

    const ScenarioFile& file() const { return file_; }
    const Device& device() const { return device_; }
    const Scenarios& scenarios() const { return scenarios_; }
    /// In the order asked for, in which one may come again.
    const std::vector<const ScenarioEntry*>& turns() const { return turns_; }
    /// The same, each once.
    const std::vector<const ScenarioEntry*>& chosen() const { return chosen_; }

    /// Frames launch nothing from now on, so that a backlog of them ends at once.
    void abandon() { is_abandoned_ = true; }

private:
    struct Launch {
        KernelArguments arguments;
        Kernel kernel;
        std::vector<heddle_value> values;
    };

    std::string place_of(const WorkloadEntry& workload) const;
    void choose(const std::vector<std::string>& names);
    /// Gives every file that the workloads name.
    std::vector<Path> read_arguments();
    void add(const WorkloadEntry& workload, Launch& launch);
    void add(const ScenarioEntry& scenario) const;

    ScenarioFile file_;
    std::vector<const ScenarioEntry*> turns_;
    std::vector<const ScenarioEntry*> chosen_;
    Device device_;
    std::deque<Launch> launches_;
    std::atomic<bool> is_abandoned_ = false;
    Scenarios scenarios_;  ///< Last, since its frames use the rest.
};

}  // namespace heddle::cli
