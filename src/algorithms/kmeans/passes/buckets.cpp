#include "algorithms/kmeans/passes/buckets.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "algorithms/kmeans/passes/cpu_loops.hpp"
#include "core/thread_pool.hpp"

namespace heddle::algorithms::kmeans {

bool copy_by_bin(const core::Queue& queue, const ResidentCells& cells, const WindowTable& table,
                 std::span<const std::uint64_t> counts, void* into) {
    struct Room {
        std::uint64_t next;
        std::uint64_t end;
    };
    std::vector<Room> rooms(table.bins());
    std::uint64_t total = 0;
    for (const Window& window : table.windows()) {
        for (std::uint32_t bin = window.first_bin; bin < window.first_bin + bins_in(window); ++bin) {
            rooms[bin] = {total, total + counts[bin]};
            total += counts[bin];
        }
    }

    // Each worker reads all the cells and writes those of its own bins, so that no two share a counter.
    const std::uint32_t shares = std::min(queue.units(), 4U);
    std::atomic<bool> overflowed = false;
    core::parallel_for(shares, shares, [&](std::uint64_t share, std::uint32_t) {
        constexpr std::uint32_t bins_in_a_row = 64;
        with_cell_type(cells.element.type, [&]<class Cell>(Cell) {
            const CellView view = cells.view();
            const Lookup lookup = table.lookup();
            Strip<KeyOf<Cell>> strip;
            std::array<std::pair<std::uint32_t, Cell>, Strip<KeyOf<Cell>>::size> mine;
            for (std::uint64_t first = 0; first < view.count; first += strip.size) {
                strip.template read<Cell>(view, first);
                std::size_t count = 0;
                strip.for_each_valid([&](KeyOf<Cell> key) {
                    mine[count] = {lookup.find(key).bin, cell_of<Cell>(key)};
                    count += mine[count].first / bins_in_a_row % shares == share ? 1U : 0U;
                });
                for (const auto& [bin, cell] : std::span(mine).first(count)) {
                    if (Room& room = rooms[bin]; room.next < room.end) {
                        static_cast<Cell*>(into)[room.next++] = cell;
                    } else {
                        overflowed = true;
                    }
                }
            }
        });
    });
    return !overflowed && std::ranges::all_of(rooms, [](const Room& room) { return room.next == room.end; });
}

}  // namespace heddle::algorithms::kmeans
