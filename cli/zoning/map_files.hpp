#pragma once

#include <optional>
#include <vector>

#include "preview/thumbnail.hpp"
#include "zoning/report.hpp"
#include "zoning/source.hpp"

namespace heddle::cli {

/// The outputs that hold the map. It comes in pieces, so that it need not be whole in memory.
class MapFiles {
public:
    MapFiles(Outputs& outputs, const KMeansArguments& arguments, const Source& source,
             const heddle_raster_geometry& geometry, std::size_t zone_count);

    /// The next cells, as zones: from 1, with 0 for no-data.
    void add(const HostArray& zones);
    /// Polygons need `whole`, the zones of all the cells.
    void finish(const Report& report, const HostArray& whole);

private:
    void write_preview(const Report& report) const;
    void write_polygons(const Report& report, const HostArray& whole) const;

    Outputs& outputs_;
    const KMeansArguments& arguments_;
    const Source& source_;
    std::optional<GeoTiffWriter> geotiff_;
    std::optional<Thumbnail> thumbnail_;
    std::vector<std::int32_t> zones_of_rows_;
};

}  // namespace heddle::cli
