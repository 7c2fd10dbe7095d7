// The totals that `heddle trace` ends with.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "support/json.hpp"
#include "tracing/recording.hpp"

namespace heddle::cli {

/// The launches of a kernel that have one grid and block, in any process.
struct KernelTotal {
    std::string name;
    std::array<std::uint32_t, 3> grid{};
    std::array<std::uint32_t, 3> block{};
    std::uint64_t launches = 0;
    std::uint64_t nanoseconds = 0;
    std::uint32_t registers = 0;
    std::uint64_t most_units = 0;  ///< 0 if it is not known.
    std::uint64_t most_cores = 0;  ///< Likewise.
};

struct TraceSummary {
    std::vector<KernelTotal> kernels;  ///< The longest first.
    std::uint64_t copies = 0;
    std::uint64_t copied_bytes = 0;
    std::uint64_t copy_nanoseconds = 0;
};

TraceSummary summarise(const std::vector<TracedProcess>& processes);

void print_summary(const TraceSummary& summary);
Json describe(const TraceSummary& summary);

}  // namespace heddle::cli
