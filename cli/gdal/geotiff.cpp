#include "gdal/geotiff.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "gdal/encode.hpp"
#include "gdal/watched_file.hpp"

namespace heddle::gdal {
namespace {

constexpr int tile_size = 256;

void copy_georeferencing(const heddle_raster& from, GDALDatasetH to) {
    GDALDatasetH source = from.dataset.get();
    if (const char* anchor = GDALGetMetadataItem(source, GDALMD_AREA_OR_POINT, nullptr)) {
        check(GDALSetMetadataItem(to, GDALMD_AREA_OR_POINT, anchor, nullptr));
    }
    // A GeoTIFF holds a transform or control points, never both.
    if (const int count = GDALGetGCPCount(source); count > 0 && !from.transform) {
        check(GDALSetGCPs2(to, count, GDALGetGCPs(source), GDALGetGCPSpatialRef(source)));
    } else if (OGRSpatialReferenceH crs = GDALGetSpatialRef(source)) {
        check(GDALSetSpatialRef(to, crs));
    }
    if (std::optional<GeoTransform> transform = from.transform) {
        check(GDALSetGeoTransform(to, transform->data()));
    }
    if (CSLConstList camera_model = GDALGetMetadata(source, "RPC")) {
        check(GDALSetMetadata(to, camera_model, "RPC"));
    }
}

void set_colours(GDALRasterBandH band, std::span<const heddle_colour> colours) {
    const std::unique_ptr<void, decltype(&GDALDestroyColorTable)> table(GDALCreateColorTable(GPI_RGB),
                                                                        GDALDestroyColorTable);
    int zone = 0;
    const GDALColorEntry transparent{255, 255, 255, 0};
    GDALSetColorEntry(table.get(), zone, &transparent);
    for (const heddle_colour& colour : colours) {
        const GDALColorEntry entry{colour.red, colour.green, colour.blue, 255};
        GDALSetColorEntry(table.get(), ++zone, &entry);
    }
    check(GDALSetRasterColorTable(band, table.get()));
}

GDALDataType type_for(std::size_t zone_count) {
    if (zone_count <= std::numeric_limits<std::uint8_t>::max()) {
        return GDT_Byte;
    }
    return zone_count <= std::numeric_limits<std::uint16_t>::max() ? GDT_UInt16 : GDT_UInt32;
}

}  // namespace
}  // namespace heddle::gdal

using namespace heddle::gdal;

heddle_geotiff::heddle_geotiff(const heddle_raster& like, const char* path, std::span<const heddle_colour> colours)
    : type_(type_for(colours.size())),
      width_(like.width),
      row_bytes_(static_cast<std::size_t>(width_) * GDALGetDataTypeSizeBytes(type_)),
      waiting_(row_bytes_ * std::min(tile_size, like.height)) {
    const bool has_palette = type_ != GDT_UInt32;
    const std::array<const char*, 6> options{"COMPRESS=DEFLATE",
                                             "TILED=YES",
                                             "BIGTIFF=IF_SAFER",
                                             "NUM_THREADS=ALL_CPUS",
                                             has_palette ? "PHOTOMETRIC=PALETTE" : nullptr,
                                             nullptr};
    dataset_ =
        created(GDALCreate(driver("GTiff"), watched(path).c_str(), width_, like.height, 1, type_, options.data()));
    copy_georeferencing(like, dataset_.get());
    GDALRasterBandH band = GDALGetRasterBand(dataset_.get(), 1);
    GDALSetDescription(band, "zone");
    check(GDALSetRasterNoDataValue(band, 0));
    if (has_palette) {
        set_colours(band, colours);
    }
}

void heddle_geotiff::add(heddle_zones zones, std::uint64_t rows) {
    const GDALDataType given = type_of(zones);
    const int size = GDALGetDataTypeSizeBytes(given);
    for (std::uint64_t row = 0; row < rows; ++row) {
        GDALCopyWords(static_cast<const std::byte*>(zones.cells) + row * width_ * size, given, size,
                      &waiting_[waiting_rows_ * row_bytes_], type_, GDALGetDataTypeSizeBytes(type_), width_);
        if (++waiting_rows_ == tile_size) {
            write_tiles();
        }
    }
}

void heddle_geotiff::finish() {
    if (waiting_rows_ != 0) {
        write_tiles();
    }
    dataset_.reset();
    check_watched_files();
    check_no_error_reported();
}

void heddle_geotiff::write_tiles() {
    GDALRasterBandH band = GDALGetRasterBand(dataset_.get(), 1);
    CPLErr result = GDALRasterIO(band, GF_Write, 0, top_, width_, waiting_rows_, waiting_.data(), width_, waiting_rows_,
                                 type_, 0, 0);
    result = std::max(result, GDALFlushRasterCache(band));
    check_watched_files();
    check(result);
    top_ += std::exchange(waiting_rows_, 0);
}
