#pragma once

#include <algorithm>
#include <cstdint>
#include <heddle/cpp/kernel.hpp>
#include <optional>
#include <vector>

namespace heddle::cli {

/// The shape of a launch as a person gives it, in options or in a scenario file.
struct LaunchShape {
    std::optional<Extent> grid;
    std::optional<Extent> block;
    std::optional<Extent> cover;
    std::optional<std::uint64_t> shared_bytes;

    /// It has a cover, or else a grid and a block.
    bool is_complete(bool is_block_tuned = false) const {
        return cover.has_value() != grid.has_value() && (cover || block || is_block_tuned);
    }

    Grid to_grid() const {
        const Extent threads = block.value_or(Extent(0, 0, 0));
        return (grid ? Grid(*grid, threads) : Grid::cover(*cover, threads)).shared(shared_bytes.value_or(0));
    }
};

/// Empty unless there are one, two or three sizes of 1 or more.
inline std::optional<Extent> extent_of(std::vector<std::uint64_t> sizes) {
    if (sizes.empty() || sizes.size() > 3 || std::ranges::count(sizes, 0) != 0) {
        return std::nullopt;
    }
    sizes.resize(3, 1);
    return Extent(sizes[0], sizes[1], sizes[2]);
}

}  // namespace heddle::cli
