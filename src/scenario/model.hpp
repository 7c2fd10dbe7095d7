// Workloads and mappings, as heddle.h describes them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace heddle::scenario {

using Clock = std::chrono::steady_clock;
using Milliseconds = std::chrono::duration<double, std::milli>;

/// Does or queues a frame's work, or throws.
using Frame = std::function<void(std::uint64_t number)>;

struct Workload {
    std::string name;
    double period_ms = 0;
    double deadline_ms = 0;  ///< Infinite for background work.
    double offset_ms = 0;
    std::string source;
    Frame run;

    bool is_background() const { return period_ms == 0; }
};

/// One partition, and the workloads that share it, by their indices.
struct Share {
    std::uint32_t units = 0;
    std::vector<std::size_t> workloads;

    bool operator==(const Share&) const = default;
};

using Mapping = std::vector<Share>;

}  // namespace heddle::scenario
