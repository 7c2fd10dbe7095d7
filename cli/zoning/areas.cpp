#include "zoning/areas.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "support/failure.hpp"

namespace heddle::cli {
namespace {

constexpr double square_metres_per_hectare = 10'000;

std::uint64_t tile_of(std::uint64_t cell, std::uint64_t side, std::uint64_t tiles) {
    return (2 * cell + 1) * tiles / (2 * side);
}

}  // namespace

std::vector<double> cell_areas(const heddle_raster_geometry& geometry, const Shape& shape, Span span) {
    if (!cell_areas_vary(geometry)) {
        return {};
    }
    const std::uint64_t width = shape[1];
    std::vector<std::uint64_t> columns(width);
    for (std::uint64_t x = 0; x < width; ++x) {
        columns[x] = tile_of(x, width, geometry.columns);
    }
    std::vector<double> areas(span.count);
    for (std::uint64_t first = 0; first < span.count; first += width) {
        const double* row =
            &geometry.cell_areas[tile_of((span.first + first) / width, shape[0], geometry.rows) * geometry.columns];
        std::ranges::transform(columns, &areas[first], [&](std::uint64_t column) { return row[column]; });
    }
    return areas;
}

Areas zone_areas(const heddle_raster_geometry& geometry, const std::vector<std::uint64_t>& counts,
                 const std::vector<double>& sums) {
    Areas areas{.in_hectares = geometry.in_square_metres != 0};
    for (std::size_t zone = 0; zone < counts.size() && geometry.rows != 0; ++zone) {
        const double area =
            cell_areas_vary(geometry) ? sums[zone] : static_cast<double>(counts[zone]) * geometry.cell_areas[0];
        areas.values.push_back(area / (areas.in_hectares ? square_metres_per_hectare : 1));
    }
    return areas;
}

std::uint64_t cells_covering(double hectares, const heddle_raster_geometry& geometry) {
    if (geometry.in_square_metres == 0) {
        refuse("--min-patch is in hectares, but the raster has no CRS that gives its cells' size. Give it in cells.");
    }
    const std::uint64_t tiles = geometry.rows * geometry.columns;
    const double mean =
        std::accumulate(geometry.cell_areas, geometry.cell_areas + tiles, 0.0) / static_cast<double>(tiles);
    constexpr double rounding = 1e-9;  // 0.07 ha are 7 cells of 100 square metres, not a hair more.
    return static_cast<std::uint64_t>(
        std::ceil(std::min(hectares * square_metres_per_hectare / mean * (1 - rounding), 0x1p62)));
}

}  // namespace heddle::cli
