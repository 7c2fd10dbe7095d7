// Trial launches of a tunable kernel, on the arguments of a real one.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "core/launch.hpp"
#include "tuning/kernel/builds.hpp"
#include "tuning/trial/contest.hpp"
#include "tuning/trial/outputs.hpp"

namespace heddle::tuning {

class KernelContest final : public Contest {
public:
    /// All these outlive it. The caller fills in the choice point and the candidates.
    KernelContest(const Space& space, Builds& builds, core::Queue& queue, const core::ShapeRequest& shape,
                  std::span<const core::Value> arguments, std::optional<double> tolerance);

    void prepare(std::size_t index) override;
    void verify(std::size_t index) override;
    double time(std::size_t index) override;
    void restore() override;
    std::vector<std::string> values_of(std::size_t index) const override { return space_.values(index); }

private:
    core::LaunchRequest request_for(std::size_t index) const;
    /// Copies the host arrays to the device once, so that trials time no copy and never touch them.
    void stage();
    void keep_what_it_writes(const Build& build);

    const Space& space_;
    Builds& builds_;
    core::Queue& queue_;
    core::ShapeRequest shape_;
    std::span<const core::Value> given_;

    std::optional<std::vector<core::Value>> staged_;
    std::deque<core::Buffer> copies_;
    std::vector<bool> is_kept_;
    Outputs outputs_;
    /// The __device__ variables of each build that has run, as they were before.
    std::map<std::shared_ptr<core::Module>, std::vector<Snapshot>> variables_;
};

}  // namespace heddle::tuning
