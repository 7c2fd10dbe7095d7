// A mapping as a plan holds it: a choice whose tactic reads "8: left; 8: right, rear; 116: map".
#pragma once

#include <span>

#include "scenario/switchboard.hpp"
#include "tuning/model.hpp"

namespace heddle::scenario {

/// Refuses one that a tactic could not hold. `kind` is "workload" or "scenario".
void check_name(const std::string& name, const char* kind);

/// Its source is a digest of the workloads, whatever their order.
tuning::ChoicePoint point_of(const std::string& scenario, std::span<const std::size_t> workloads,
                             const Switchboard& board, const core::DeviceInfo& device);
tuning::Identity identity_of(const Mapping& mapping, const Switchboard& board, bool finest);
/// Refuses one that does not place exactly these workloads, or is of the other step.
Mapping mapping_in(const tuning::Identity& identity, std::span<const std::size_t> workloads, const Switchboard& board,
                   bool finest);

}  // namespace heddle::scenario
