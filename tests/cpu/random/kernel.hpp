#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace heddle::testing {

/// A kernel with no race and one right result, and the launch that it was written for. Its parameters are
///
///     const u32* in, u64* out, u64* tallies, float* sums, int n, int p, int zero, u32 near_wrap
struct RandomKernel {
    static constexpr int input_words = 1 << 19;
    static constexpr int output_regions = 6;
    static constexpr int region_words_per_thread = 4;
    static constexpr int tally_words = 128;
    static constexpr int sum_count = 8;

    std::uint64_t seed = 0;
    std::string name;
    std::string source;  ///< Follows random_prelude().
    std::array<int, 3> grid{};
    std::array<int, 3> block{};
    int shared_bytes = 0;
    int n = 0;
    int p = 0;
    std::uint32_t near_wrap = 0;

    int block_threads() const { return block[0] * block[1] * block[2]; }
    int threads() const { return block_threads() * grid[0] * grid[1] * grid[2]; }
    int output_words() const { return output_regions * region_words_per_thread * threads(); }

    /// All that is needed to run it again.
    std::string description() const;
};

RandomKernel random_kernel(std::uint64_t seed);

std::string_view random_prelude();

}  // namespace heddle::testing
