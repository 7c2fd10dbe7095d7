#include "algorithms/reductions/tactics.hpp"

#include <array>

#include "algorithms/reductions/order.cuh"

namespace heddle::algorithms::reductions {
namespace {

constexpr auto on_cpu = std::to_array<Tactic>({
    {.name = "tiles=32", .tiles = 32},
    {.name = "tiles=8", .tiles = 8},
    {.name = "tiles=512", .tiles = 512},
    {.name = "tiles=all", .tiles = Tactic::all_tiles},
    {.name = "tiles=32", .tiles = 32, .narrower_by = 1},
    {.name = "tiles=32", .tiles = 32, .narrower_by = 2},
});

constexpr auto on_gpu = std::to_array<Tactic>({
    {.name = "tiles=8 finish=host", .tiles = 8},
    {.name = "tiles=2 finish=host", .tiles = 2},
    {.name = "tiles=16 finish=host", .tiles = 16},
    {.name = "tiles=64 finish=host", .tiles = most_block_tiles},
    {.name = "tiles=8 finish=kernel", .tiles = 8, .has_second_kernel = true},
});

}  // namespace

std::uint64_t Tactic::parts_of(std::uint64_t cells) const {
    return divide_up(divide_up(cells, tile_cells), tiles);
}

Menu<Tactic> menu_for(const core::Queue& queue, std::uint64_t cells, bool is_dot) {
    if (!is_cpu(queue)) {
        // With this many, larger blocks still fill the GPU, and leave the host fewer parts to add.
        const bool is_large = cells / queue.units() >= std::uint64_t{1} << 19;
        const std::size_t large_row = is_dot ? 2 : 3;
        return {on_gpu, is_large ? large_row : 0};
    }
    // With few tasks for each thread, the last leave most threads idle. Fewer cells do not repay waking a thread.
    const Tactic& usual = on_cpu.front();
    const bool needs_smaller_tasks = cells >= usual.tiles * tile_cells && queue.units() > 1 &&
                                     usual.parts_of(cells) <= 2 * std::uint64_t{queue.units()};
    return {on_cpu, needs_smaller_tasks ? 1U : 0U};
}

std::uint64_t workspace_of(const core::Queue& queue, const Tactic& tactic, std::uint64_t cells,
                           std::uint64_t part_bytes) {
    const std::uint64_t parts = tactic.parts_of(cells);
    if (is_cpu(queue) && parts == 1) {
        return 0;
    }
    return (parts + (tactic.has_second_kernel ? divide_up(parts, finish_threads) : 0)) * part_bytes;
}

}  // namespace heddle::algorithms::reductions
