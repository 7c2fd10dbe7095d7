// Files are encoded in memory: GDAL does not report every failure to write, and the command must know of each.
#include <cpl_vsi.h>

#include <algorithm>
#include <stdexcept>

#include "gdal/raster.hpp"

namespace heddle::gdal {
namespace {

constexpr const char* memory_file = "/vsimem/heddle-output";
constexpr int tile_size = 256;

GDALDriverH driver(const std::string& name) {
    GDALDriverH found = GDALGetDriverByName(name.c_str());
    if (found == nullptr) {
        throw std::runtime_error("this GDAL has no " + name + " driver. Install a full build of GDAL");
    }
    return found;
}

Dataset created(GDALDatasetH dataset) {
    if (dataset == nullptr) {
        throw_gdal_error();
    }
    return Dataset(dataset);
}

/// GDAL puts what a format cannot hold, such as an unusual CRS, in a .aux.xml beside it.
void hand_over(Dataset dataset, Receiver receiver) {
    dataset.reset();
    check_no_error_reported();
    for (const char* suffix : {"", ".aux.xml"}) {
        vsi_l_offset size = 0;
        const std::unique_ptr<GByte, decltype(&VSIFree)> bytes(
            VSIGetMemFileBuffer((std::string(memory_file) + suffix).c_str(), &size, TRUE), VSIFree);
        if (bytes) {
            receiver.receive(receiver.user, suffix, bytes.get(), size);
        }
    }
}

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

void set_colours(GDALRasterBandH band, const std::vector<heddle_colour>& colours) {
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

}  // namespace

void encode_geotiff(const heddle_raster& like, const std::uint8_t* zones, const std::vector<heddle_colour>& colours,
                    Receiver receiver) {
    const std::array<const char*, 6> options{
        "COMPRESS=DEFLATE", "TILED=YES", "BIGTIFF=IF_SAFER", "PHOTOMETRIC=PALETTE", "NUM_THREADS=ALL_CPUS", nullptr};
    const int width = like.width;
    Dataset dataset =
        created(GDALCreate(driver("GTiff"), memory_file, width, like.height, 1, GDT_Byte, options.data()));
    copy_georeferencing(like, dataset.get());
    GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
    GDALSetDescription(band, "zone");
    check(GDALSetRasterNoDataValue(band, 0));
    set_colours(band, colours);
    for (int top = 0, rows = 0; top < like.height; top += rows) {
        advance("writing", static_cast<double>(top) / like.height);
        rows = std::min(tile_size, like.height - top);
        auto* strip = const_cast<std::uint8_t*>(zones) + static_cast<std::size_t>(top) * width;
        check(GDALRasterIO(band, GF_Write, 0, top, width, rows, strip, width, rows, GDT_Byte, 0, 0));
        check(GDALFlushRasterCache(band));  // Tiles then lie in one order, whatever the size of GDAL's cache.
    }
    hand_over(std::move(dataset), receiver);
}

void encode_png(const heddle_colour* pixels, int width, int height, Receiver receiver) {
    constexpr int channels = sizeof(heddle_colour);
    const Dataset picture = created(GDALCreate(driver("MEM"), "", width, height, channels, GDT_Byte, nullptr));
    check(GDALDatasetRasterIO(picture.get(), GF_Write, 0, 0, width, height, const_cast<heddle_colour*>(pixels), width,
                              height, GDT_Byte, channels, nullptr, channels, channels * width, 1));
    hand_over(created(GDALCreateCopy(driver("PNG"), memory_file, picture.get(), TRUE, nullptr, nullptr, nullptr)),
              receiver);
}

}  // namespace heddle::gdal
