#pragma once

#include <span>
#include <vector>

#include "gdal/raster.hpp"

/// A map of zones on its way to the disk. Rows wait until they fill a row of tiles, so that the file's bytes depend
/// neither on how many come at once nor on the size of GDAL's cache.
struct heddle_geotiff {
    heddle_geotiff(const heddle_raster& like, const char* path, std::span<const heddle_colour> colours);

    void add(heddle_zones zones, std::uint64_t rows);
    void finish();

private:
    void write_tiles();

    GDALDataType type_;
    int width_;
    std::size_t row_bytes_;
    std::vector<std::byte> waiting_;
    int waiting_rows_ = 0;
    int top_ = 0;
    heddle::gdal::Dataset dataset_;
};
