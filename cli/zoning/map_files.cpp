#include "zoning/map_files.hpp"

#include <fmt/format.h>

#include "formats/npy.hpp"
#include "formats/sheet.hpp"
#include "preview/preview.hpp"
#include "tables/write_back.hpp"

namespace heddle::cli {

MapFiles::MapFiles(Outputs& outputs, const KMeansArguments& arguments, const Source& source,
                   const heddle_raster_geometry& geometry, std::size_t zone_count)
    : outputs_(outputs), arguments_(arguments), source_(source) {
    if (const auto& path = arguments.output; path && is_npy(*path)) {
        const heddle_type type = label_type(zone_count);
        write_npy_header(outputs, *path,
                         {.type = type, .element_size = heddle_type_size(type), .shape = source.shape()});
    } else if (path && source.grid() != nullptr) {
        geotiff_.emplace(outputs, *path, *source.grid(), zone_colours(zone_count));
    }
    if (arguments.preview) {
        thumbnail_.emplace(source.shape(), geometry);
    }
}

void MapFiles::add(const HostArray& zones) {
    if (geotiff_) {
        geotiff_->add(zones);
    } else if (arguments_.output && is_npy(*arguments_.output)) {
        outputs_.append(*arguments_.output, zones.bytes());
    } else if (arguments_.output) {
        with_zones(zones, [&](auto cells) { zones_of_rows_.insert(zones_of_rows_.end(), cells.begin(), cells.end()); });
    }
    if (thumbnail_) {
        thumbnail_->add(zones);
    }
}

void MapFiles::finish(const Report& report, const HostArray& whole) {
    if (geotiff_) {
        geotiff_->finish();
    }
    if (!zones_of_rows_.empty()) {
        write_back(outputs_, *arguments_.output, *source_.table(), zones_of_rows_);
    }
    if (thumbnail_) {
        write_preview(report);
    }
    if (arguments_.polygons) {
        write_polygons(report, whole);
    }
}

void MapFiles::write_preview(const Report& report) const {
    const Caption caption{title_of(arguments_), report.summary(), report.legend()};
    const Canvas picture = draw_preview(*thumbnail_, caption);
    write_png(outputs_, *arguments_.preview, picture.pixels(), picture.width(), picture.height());
}

void MapFiles::write_polygons(const Report& report, const HostArray& whole) const {
    const ZoneTable& statistics = *report.statistics;
    const bool has_areas = !report.areas.values.empty();
    Row names{"zone", "cells"};
    if (has_areas) {
        names.emplace_back(report.areas.in_hectares ? "area_ha" : "area");
    }
    for (std::uint32_t band = 1; band <= statistics.bands; ++band) {  // A shapefile has no room for the bands' names.
        names.insert(names.end(), {fmt::format("mean_{}", band), fmt::format("sd_{}", band)});
    }
    std::vector<heddle_type> types(names.size(), HEDDLE_TYPE_FLOAT64);
    types[0] = HEDDLE_TYPE_INT32;
    // Several formats have no 64-bit integers, and warn of them.
    types[1] = report.cells > INT32_MAX ? HEDDLE_TYPE_INT64 : HEDDLE_TYPE_INT32;
    std::vector<Row> rows;
    for (std::size_t zone = 0; zone < statistics.counts.size(); ++zone) {
        Row& row = rows.emplace_back(Row{std::to_string(zone + 1), std::to_string(statistics.counts[zone])});
        if (has_areas) {
            row.push_back(fmt::to_string(report.areas.values[zone]));
        }
        for (std::size_t index = zone * statistics.bands; index < (zone + 1) * statistics.bands; ++index) {
            row.insert(row.end(),
                       {fmt::to_string(statistics.means[index]), fmt::to_string(statistics.deviations[index])});
        }
    }
    const Sheet attributes(names, types, rows);
    write_encoded(outputs_, *arguments_.polygons, [&](heddle_receiver receiver) {
        return gdal().encode_polygons(source_.grid()->handle(), {whole.data(), whole.type}, attributes.get(), receiver);
    });
}

}  // namespace heddle::cli
