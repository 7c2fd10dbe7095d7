#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>
#include <vector>

#include "algorithms/reductions/kernels.hpp"
#include "algorithms/reductions/products.hpp"
#include "core/thread_pool.hpp"

namespace heddle::algorithms::reductions {
namespace {

/// Their sums wait on the stack.
constexpr std::uint64_t most_tiles_at_once = 32;

template <class T>
using Lanes = std::array<T, tile_lanes>;

template <std::uint32_t half = tile_lanes / 2>
double fold(Lanes<double>& lanes) {
    for (std::uint32_t lane = 0; lane < half; ++lane) {
        lanes[lane] += lanes[lane + half];
    }
    if constexpr (half > 1) {
        return fold<half / 2>(lanes);
    }
    return lanes[0];
}

/// Calls add(lane, index) for each of a tile's cells from the start of `row` to `count`, in whole rows as far as it
/// can.
template <class Add>
void for_each_cell(std::uint64_t row, std::uint64_t count, const Add& add) {
    for (; row + tile_lanes <= count; row += tile_lanes) {
        for (std::uint64_t lane = 0; lane < tile_lanes; ++lane) {
            add(lane, row + lane);
        }
    }
    for (std::uint64_t lane = 0; lane < count % tile_lanes; ++lane) {
        add(lane, row + lane);
    }
}

template <class Cell>
double dot_of_tile(cpu::SimdLevel level, const Cell* x, const Cell* y, std::uint64_t count) {
    alignas(64) Lanes<double> sums{};
    std::uint64_t done = 0;
    if constexpr (std::is_same_v<Cell, float>) {
        done = add_rows_of_products(level, sums.data(), x, y, count);
    }
    for_each_cell(done, count, [&](std::uint64_t lane, std::uint64_t at) {
        sums[lane] += static_cast<double>(x[at]) * static_cast<double>(y[at]);
    });
    return fold(sums);
}

template <class Cell, class IsUnmasked>
Summary summary_of_tile(const Cell* values, std::uint64_t count, const Validity validity, const IsUnmasked& unmasked) {
    using Key = KeyOf<Cell>;
    alignas(64) Lanes<double> sums{};
    Key counted = 0;
    Key least = ~Key{0};
    Key greatest = 0;
    for_each_cell(0, count, [&](std::uint64_t lane, std::uint64_t at) {
        const Key key = key_of(values[at]);
        // All ones for a valid cell: the vectoriser takes masks more readily than conditions.
        const Key valid = Key{0} - (static_cast<Key>(validity.admits(key)) & static_cast<Key>(unmasked(at)));
        sums[lane] += static_cast<double>(cell_of<Cell>((key & valid) | (key_of_zero<Cell> & ~valid)));
        counted -= valid;
        least = std::min<Key>(least, key | ~valid);
        greatest = std::max<Key>(greatest, key & valid);
    });
    return {fold(sums), counted, least, greatest};
}

/// Adds up of_tile(first, count) over the tiles of the cells from `first` to `end`.
template <class Part, class OfTile>
Part reduce_run(cpu::SimdLevel level, std::uint64_t first, std::uint64_t end, const OfTile& of_tile) {
    if (end - first > most_tiles_at_once * tile_cells) {
        const std::uint64_t middle = first + std::bit_floor(end - first - 1);
        const Part lower = reduce_run<Part>(level, first, middle, of_tile);
        return lower + reduce_run<Part>(level, middle, end, of_tile);
    }
    return cpu::run_at(level, [&] {
        std::array<Part, most_tiles_at_once> tiles;
        std::uint64_t done = 0;
        for (std::uint64_t at = first; at < end; at += tile_cells) {
            tiles[done++] = of_tile(at, std::min<std::uint64_t>(tile_cells, end - at));
        }
        return add_in_pairs(tiles.data(), done);
    });
}

template <class Part, class OfTile>
Part reduce_tiles(const core::Queue& queue, const Tactic& tactic, cpu::SimdLevel level, std::uint64_t count,
                  const OfTile& of_tile) {
    const std::uint64_t task_cells = tactic.tiles * tile_cells;
    if (count <= task_cells) {
        return reduce_run<Part>(level, 0, count, of_tile);
    }
    std::vector<Part> parts(tactic.parts_of(count));
    const auto run_task = [&](std::uint64_t task, std::uint32_t) {
        parts[task] = reduce_run<Part>(level, task * task_cells, std::min(count, (task + 1) * task_cells), of_tile);
    };
    core::parallel_for(parts.size(), queue.units(), std::cref(run_task));
    return add_in_pairs(parts.data(), parts.size());
}

}  // namespace

double dot_on_cpu(const core::Queue& queue, const Tactic& tactic, const DotOperands& operands) {
    const cpu::SimdLevel level = level_of(tactic);
    const auto of_type = [&]<class Cell>(Cell) {
        const auto* x = static_cast<const Cell*>(operands.x.address());
        const auto* y = static_cast<const Cell*>(operands.y.address());
        return reduce_tiles<double>(
            queue, tactic, level, operands.count,
            [=](std::uint64_t first, std::uint64_t count) { return dot_of_tile(level, x + first, y + first, count); });
    };
    return operands.type == HEDDLE_TYPE_FLOAT32 ? of_type(float{}) : of_type(double{});
}

Summary summarise_on_cpu(const core::Queue& queue, const Tactic& tactic, const ResidentCells& cells) {
    const cpu::SimdLevel level = level_of(tactic);
    const CellView view = cells.view();
    return with_cell_type(cells.element.type, [&]<class Cell>(Cell) {
        return reduce_tiles<Summary>(queue, tactic, level, view.count, [&](std::uint64_t first, std::uint64_t count) {
            const Cell* values = static_cast<const Cell*>(view.values) + first;
            if (view.mask == nullptr) {
                return summary_of_tile(values, count, view.validity, [](std::uint64_t) { return true; });
            }
            return summary_of_tile(values, count, view.validity,
                                   [mask = view.mask + first](std::uint64_t at) { return mask[at] != 0; });
        });
    });
}

}  // namespace heddle::algorithms::reductions
