// What `heddle scenario` prints. Each part has its text and its JSON.
#pragma once

#include <span>

#include "scenario/play.hpp"
#include "scenario/rig.hpp"
#include "support/json.hpp"

namespace heddle::cli {

void print_mappings(const Rig& rig);
Json describe_mappings(const Rig& rig);

/// Latency against units, for the workloads that were measured.
void print_curves(const Rig& rig);
Json describe_workloads(const Rig& rig);

void print_runs(const Rig& rig, std::span<const Played> runs);
Json describe_runs(std::span<const Played> runs);

}  // namespace heddle::cli
