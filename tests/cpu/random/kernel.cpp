#include "kernel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "dice.hpp"
#include "writer.hpp"

namespace heddle::testing {
namespace {

using Shape = std::array<int, 3>;

constexpr int most_threads = 4096;

Shape random_block(Dice& dice) {
    switch (dice.between(1, 6)) {
        case 1: return {dice.pick({32, 64, 64, 96, 128, 128, 256, 512, 1024}), 1, 1};
        case 2: return {dice.pick({1, 2, 31, 33, 48, 63, 65, 100, 255, 1000}), 1, 1};
        case 3: return {dice.between(1, 200), 1, 1};
        case 4: return {dice.pick({1, 2, 4, 8, 16, 16, 32, 64}), dice.pick({2, 4, 8, 16}), 1};
        case 5: return {dice.between(1, 50), dice.between(2, 7), 1};
        default: return {dice.pick({1, 2, 3, 4, 5, 8, 16, 32}), dice.between(1, 4), dice.between(2, 5)};
    }
}

/// Some have enough blocks that a worker runs several in a row.
Shape random_grid(Dice& dice, int block_threads) {
    for (;;) {
        const auto grid =
            dice.pick<Shape>({{1, 1, 1}, {2, 1, 1}, {3, 1, 1}, {2, 3, 1}, {1, 2, 2}, {3, 2, 2}, {70, 1, 1}});
        if (grid[0] * grid[1] * grid[2] * block_threads <= most_threads) {
            return grid;
        }
    }
}

Features random_features(Dice& dice, int block_threads) {
    const bool cooperates = dice.chance(55);
    return {.barriers = cooperates && dice.chance(60),
            .static_shared = cooperates && dice.chance(55),
            .dynamic_shared = cooperates && dice.chance(35),
            .shared_atomics = cooperates && dice.chance(30),
            .global_atomics = dice.chance(25),
            .warp_calls = dice.chance(45),
            .local_arrays = dice.chance(25),
            .records = dice.chance(25),
            .jumps = dice.chance(60),
            .returns = dice.chance(40),
            .lambda = dice.chance(15),
            .whole_warps = block_threads % 32 == 0};
}

}  // namespace

RandomKernel random_kernel(std::uint64_t seed) {
    Dice dice(Dice(seed).bits());
    RandomKernel kernel{.seed = seed, .name = fmt::format("kernel{}", seed), .block = random_block(dice)};
    kernel.grid = random_grid(dice, kernel.block_threads());
    kernel.n = dice.between(kernel.threads() / 2, dice.pick({1, 3}) * kernel.threads());
    kernel.p = dice.between(1, 33);
    kernel.near_wrap = -static_cast<std::uint32_t>(dice.between(1, 70));

    const Features features = random_features(dice, kernel.block_threads());
    kernel.shared_bytes = features.dynamic_shared ? 8 * kernel.block_threads() : 0;
    // Without the bound, a GPU may lack the registers for a large block.
    const char* bound = kernel.block_threads() > 256 ? "__launch_bounds__(1024) " : "";
    kernel.source = fmt::format(
        "__global__ void {}{}(const u32* in, u64* out, u64* tallies, float* sums, int n, int p, int zero, "
        "u32 near_wrap) {{\n{}}}\n",
        bound, kernel.name, Writer(dice, features).body(dice.between(4, 20)));
    return kernel;
}

std::string RandomKernel::description() const {
    return fmt::format(
        "Seed {0}: grid {1}, block {2}, {3} bytes of dynamic shared memory, n = {4}, p = {5}, near_wrap = {6:#x}.\n"
        "To run it alone, set HEDDLE_RANDOM_FIRST={0} HEDDLE_RANDOM_COUNT=1. After tests/cpu/random/prelude.cuh:\n{7}",
        seed, fmt::join(grid, " x "), fmt::join(block, " x "), shared_bytes, n, p, near_wrap, source);
}

std::string_view random_prelude() {
    return
#include "embedded/prelude.cuh.inc"
        ;
}

}  // namespace heddle::testing
