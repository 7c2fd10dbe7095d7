#pragma once

#include <heddle/cpp/kmeans.hpp>
#include <string>
#include <vector>

#include "formats/host_array.hpp"
#include "gdal/module.h"
#include "support/console.hpp"

namespace heddle::cli {

/// One for each zone, or none without georeferencing.
struct Areas {
    std::vector<double> values;
    bool in_hectares = false;  ///< Else in the map's own units, squared.
};

inline bool cell_areas_vary(const heddle_raster_geometry& geometry) {
    return geometry.rows * geometry.columns > 1;
}

/// `zones` is read only if the cells' areas vary.
Areas zone_areas(const KMeansResult& result, const HostArray& zones, const heddle_raster_geometry& geometry);

struct Report {
    KMeansResult result;
    Areas areas;
    std::uint64_t cells = 0;

    /// A heading and a row for each zone. A legend leaves out centres and cells.
    std::vector<Row> table(bool for_legend) const;
    /// Such as "5 zones, 5982 cells, 59.82 ha".
    std::string summary() const;

    void print_as_text() const;
    void print_as_json() const;
};

}  // namespace heddle::cli
