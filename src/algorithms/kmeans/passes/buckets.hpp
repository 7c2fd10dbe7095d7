#pragma once

#include <cstdint>
#include <span>

#include "algorithms/cells/resident.hpp"
#include "algorithms/kmeans/passes/window_table.hpp"

namespace heddle::algorithms::kmeans {

/// Copies the valid cells into host memory at `into`, bin after bin, and in any order within a bin. `counts` are those
/// that `table` gave. Says whether they still fit the cells.
bool copy_by_bin(const core::Queue& queue, const ResidentCells& cells, const WindowTable& table,
                 std::span<const std::uint64_t> counts, void* into);

}  // namespace heddle::algorithms::kmeans
