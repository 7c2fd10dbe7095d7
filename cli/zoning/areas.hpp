#pragma once

#include <vector>

#include "gdal/module.h"
#include "zoning/cells.hpp"

namespace heddle::cli {

/// One for each zone, or none without georeferencing.
struct Areas {
    std::vector<double> values;
    bool in_hectares = false;  ///< Else in the map's own units, squared.
};

inline bool cell_areas_vary(const heddle_raster_geometry& geometry) {
    return geometry.rows * geometry.columns > 1;
}

/// One for each cell of `span` in a raster of that shape, or none if they do not vary.
std::vector<double> cell_areas(const heddle_raster_geometry& geometry, const Shape& shape, Span span);

/// `sums` are those of each zone's cell areas, and are read only if these vary.
Areas zone_areas(const heddle_raster_geometry& geometry, const std::vector<std::uint64_t>& counts,
                 const std::vector<double>& sums);

/// How many cells of the mean area it takes to cover so much.
std::uint64_t cells_covering(double hectares, const heddle_raster_geometry& geometry);

}  // namespace heddle::cli
