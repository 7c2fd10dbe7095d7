// The inside of the GDAL module. It keeps to GDAL's C interface, which is stable across releases.
#pragma once

#include <gdal.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gdal/module.h"
#include "gdal/text_grid.hpp"
#include "gdal/text_table.hpp"

namespace heddle::gdal {

struct Closer {
    void operator()(GDALDatasetH dataset) const { GDALClose(dataset); }
};
using Dataset = std::unique_ptr<void, Closer>;

struct ListFreer {
    void operator()(char** list) const;
};
using StringList = std::unique_ptr<char*, ListFreer>;

using GeoTransform = std::array<double, 6>;

}  // namespace heddle::gdal

struct heddle_raster {
    heddle::gdal::Dataset dataset;
    int width = 0;
    int height = 0;
    std::optional<heddle::gdal::GeoTransform> transform;
    std::vector<heddle_band_info> bands;
    heddle::gdal::StringList files;
    std::vector<double> cell_areas;
    std::optional<heddle::gdal::TextGrid> text_grid;
    std::optional<heddle::gdal::TextTable> text_table;
    std::vector<double> text_cells;  ///< Of either, once they are read.
    int block_width = 1;
    int block_height = 1;
    std::string crs;
    std::string crs_name;
};

namespace heddle::gdal {

/// Throws the first error that GDAL reported during this call of the module, and then `advice`.
[[noreturn]] void throw_gdal_error(const std::string& advice = "");
/// Some failures, such as those in closing a file, show only as reports.
void check_no_error_reported();

inline void check(CPLErr result) {
    if (result >= CE_Failure) {
        throw_gdal_error();
    }
}

/// Reports progress, and is false if the user has asked to stop.
bool may_go_on(const char* stage, double done);
/// The same, but it throws.
void advance(const char* stage, double done);

std::unique_ptr<heddle_raster> open_raster(const char* name);
/// All the files that reading it may touch, through VRTs of any depth.
StringList files_behind(GDALDatasetH dataset);
/// What to tell the user beside GDAL's own error, or "".
std::string explain_unopened(const char* name);
inline constexpr const char* advice_for_features =
    "If it holds points or other features, name the fields to zone, as in --columns yield";
void read_strip(heddle_raster& raster, const heddle_strip& strip);
heddle_raster_geometry measure(heddle_raster& raster);
/// Such as "EPSG:32615", or "".
std::string code_of(OGRSpatialReferenceH crs);

}  // namespace heddle::gdal
