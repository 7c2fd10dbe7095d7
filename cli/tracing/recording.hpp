// What the traced processes left in the spool.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cupti/spool.hpp"
#include "support/os.hpp"

namespace heddle::cli {

struct TracedGpu {
    spool::Gpu limits;
    std::string name;

    std::string architecture() const { return "sm_" + std::to_string(10 * limits.major + limits.minor); }
};

struct TracedProcess {
    std::uint32_t pid = 0;
    std::string program;
    std::string problem;  ///< Why it could not be traced.
    bool is_complete = false;
    spool::Loss loss{};
    std::map<std::uint32_t, TracedGpu> gpus;
    std::map<std::uint32_t, std::uint32_t> green_units;  ///< By context.
    std::vector<std::string> names;                      ///< Demangled.
    std::vector<spool::Work> work;                       ///< In order of start.

    /// Null if the process ended before the driver was asked.
    const TracedGpu* gpu_of(const spool::Work& launch) const;
    /// The SMs of its context.
    std::optional<std::uint32_t> units_of(const spool::Work& launch) const;
};

/// Each process that started CUDA, in order of pid.
std::vector<TracedProcess> read_spool(const Path& folder);

}  // namespace heddle::cli
