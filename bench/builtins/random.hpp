#pragma once

#include <cstdint>
#include <vector>

namespace heddle::bench {

/// Bell-shaped values between 4 and 12. The standard generators would take longer than the benchmarks.
inline std::vector<float> random_values(std::uint64_t count, std::uint64_t seed) {
    std::vector<float> values(count);
    for (float& value : values) {
        seed += 0x9e3779b97f4a7c15U;
        std::uint64_t bits = (seed ^ (seed >> 30)) * 0xbf58476d1ce4e5b9U;
        bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
        constexpr std::uint64_t part = (1U << 21) - 1;
        const std::uint64_t total = (bits >> 43) + ((bits >> 22) & part) + ((bits >> 1) & part);
        value = 4 + (static_cast<float>(total) * (8.0F / 3 / part));
    }
    return values;
}

}  // namespace heddle::bench
