#include <cpl_string.h>

#include <algorithm>
#include <stdexcept>

#include "gdal/raster.hpp"

namespace heddle::gdal {
namespace {

bool is_alpha(GDALRasterBandH band) {
    return GDALGetRasterColorInterpretation(band) == GCI_AlphaBand;
}

heddle_type type_of(GDALRasterBandH band) {
    switch (const GDALDataType type = GDALGetRasterDataType(band)) {
        case GDT_Byte: {
            // Before GDAL 3.7, signed bytes are bytes with a note.
            const char* note = GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE");
            return note != nullptr && EQUAL(note, "SIGNEDBYTE") ? HEDDLE_TYPE_INT8 : HEDDLE_TYPE_UINT8;
        }
#if GDAL_VERSION_NUM >= GDAL_COMPUTE_VERSION(3, 7, 0)
        case GDT_Int8: return HEDDLE_TYPE_INT8;
#endif
        case GDT_Int16: return HEDDLE_TYPE_INT16;
        case GDT_UInt16: return HEDDLE_TYPE_UINT16;
        case GDT_Int32: return HEDDLE_TYPE_INT32;
        case GDT_UInt32: return HEDDLE_TYPE_UINT32;
        case GDT_Int64: return HEDDLE_TYPE_INT64;
        case GDT_UInt64: return HEDDLE_TYPE_UINT64;
        case GDT_Float64: return HEDDLE_TYPE_FLOAT64;
        default: return GDALDataTypeIsComplex(type) != 0 ? HEDDLE_TYPE_NONE : HEDDLE_TYPE_FLOAT32;
    }
}

double nodata_of(GDALRasterBandH band, int* declared) {
    switch (GDALGetRasterDataType(band)) {
        case GDT_Int64: return static_cast<double>(GDALGetRasterNoDataValueAsInt64(band, declared));
        case GDT_UInt64: return static_cast<double>(GDALGetRasterNoDataValueAsUInt64(band, declared));
        default: return GDALGetRasterNoDataValue(band, declared);
    }
}

/// GDAL's own mask is only one of a mask band, no-data and alpha, but a file may have all three.
std::vector<GDALRasterBandH> masks_of(GDALDatasetH dataset, GDALRasterBandH band) {
    std::vector<GDALRasterBandH> masks;
    const int flags = GDALGetMaskFlags(band);
    if (flags != GMF_ALL_VALID && flags != GMF_NODATA && (flags & GMF_ALPHA) == 0) {
        masks.push_back(GDALGetMaskBand(band));
    }
    for (int number = 1; number <= GDALGetRasterCount(dataset); ++number) {
        if (GDALRasterBandH other = GDALGetRasterBand(dataset, number); other != band && is_alpha(other)) {
            masks.push_back(other);
        }
    }
    return masks;
}

heddle_band_info describe(GDALDatasetH dataset, GDALRasterBandH band) {
    heddle_band_info info{.name = GDALGetDescription(band),
                          .type = type_of(band),
                          .scale = GDALGetRasterScale(band, nullptr),
                          .offset = GDALGetRasterOffset(band, nullptr),
                          .has_mask = masks_of(dataset, band).empty() ? 0 : 1,
                          .is_alpha = is_alpha(band) ? 1 : 0};
    info.nodata = nodata_of(band, &info.has_nodata);
    if (const GDALColorInterp colour = GDALGetRasterColorInterpretation(band);
        *info.name == '\0' && colour >= GCI_RedBand) {
        info.name = GDALGetColorInterpretationName(colour);
    }
    return info;
}

void describe_text(const TextGrid& grid, heddle_band_info& info) {
    info.type = HEDDLE_TYPE_FLOAT64;
    info.scale *= grid.multiplier();
    if (grid.declares_nodata()) {
        info.nodata = grid.nodata();
    }
}

[[noreturn]] void explain_no_bands(GDALDatasetH dataset) {
    std::string names;
    CSLConstList entries = GDALGetMetadata(dataset, "SUBDATASETS");
    for (int number = 1;; ++number) {
        const char* name = CSLFetchNameValue(entries, ("SUBDATASET_" + std::to_string(number) + "_NAME").c_str());
        if (name == nullptr) {
            break;
        }
        names += "\n  '" + std::string(name) + "'";
    }
    throw std::runtime_error(names.empty() ? "it has no raster band"
                                           : "it holds subdatasets:" + names + "\nGive one of them as the input");
}

/// Whole rows of blocks, about four million cells at a time.
int rows_per_strip(GDALRasterBandH band, int width) {
    int block_width = 0;
    int block_height = 0;
    GDALGetBlockSize(band, &block_width, &block_height);
    block_height = std::max(block_height, 1);
    return std::max((1 << 22) / width / block_height, 1) * block_height;
}

}  // namespace

std::unique_ptr<heddle_raster> open_raster(const char* name) {
    auto raster = std::make_unique<heddle_raster>();
    raster->dataset.reset(GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_VERBOSE_ERROR, nullptr, nullptr, nullptr));
    GDALDatasetH dataset = raster->dataset.get();
    if (dataset == nullptr) {
        throw_gdal_error(explain_unopened(name));
    }
    if (GDALGetRasterCount(dataset) == 0) {
        explain_no_bands(dataset);
    }
    raster->width = GDALGetRasterXSize(dataset);
    raster->height = GDALGetRasterYSize(dataset);
    raster->files = files_behind(dataset);
    if (GeoTransform transform{}; GDALGetGeoTransform(dataset, transform.data()) == CE_None) {
        raster->transform = transform;
    }
    for (int number = 1; number <= GDALGetRasterCount(dataset); ++number) {
        raster->bands.push_back(describe(dataset, GDALGetRasterBand(dataset, number)));
    }
    if (const std::string_view driver = GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
        driver == "AAIGrid" || driver == "GRASSASCIIGrid") {
        describe_text(raster->text_grid.emplace(name), raster->bands.front());
    } else if (driver == "XYZ") {
        heddle_band_info& band = raster->bands.front();
        band.type = HEDDLE_TYPE_FLOAT64;
        if (raster->text_table.emplace(name).row_count() !=
            static_cast<std::uint64_t>(raster->width) * raster->height) {
            band.has_nodata = 0;  // GDAL made one up for the absent rows.
        }
    }
    return raster;
}

void read_band(heddle_raster& raster, int index, void* values, std::uint8_t* mask) {
    GDALRasterBandH band = GDALGetRasterBand(raster.dataset.get(), index + 1);
    const GDALDataType type =
        raster.bands[index].type == HEDDLE_TYPE_FLOAT32 ? GDT_Float32 : GDALGetRasterDataType(band);
    const std::vector<GDALRasterBandH> masks = masks_of(raster.dataset.get(), band);
    const int width = raster.width;
    const int strip = rows_per_strip(band, width);
    if (raster.text_grid) {
        raster.text_grid->read(width, raster.height, static_cast<double*>(values));
    } else if (raster.text_table) {
        raster.text_table->read(raster.transform.value_or(GeoTransform{}), width, raster.height,
                                static_cast<double*>(values));
    }
    std::vector<float> weights;  // Alpha may be of any type, and 0.4 is not 0.
    for (int top = 0, rows = 0; top < raster.height; top += rows) {
        advance("reading", static_cast<double>(top) / raster.height);
        rows = std::min(strip, raster.height - top);
        const std::size_t first = static_cast<std::size_t>(top) * width;
        void* destination = static_cast<std::byte*>(values) + first * GDALGetDataTypeSizeBytes(type);
        if (!raster.text_grid && !raster.text_table) {
            check(GDALRasterIO(band, GF_Read, 0, top, width, rows, destination, width, rows, type, 0, 0));
        }
        for (GDALRasterBandH source : masks) {
            weights.resize(static_cast<std::size_t>(rows) * width);
            check(GDALRasterIO(source, GF_Read, 0, top, width, rows, weights.data(), width, rows, GDT_Float32, 0, 0));
            const bool is_first = source == masks.front();
            for (std::size_t cell = 0; cell < weights.size(); ++cell) {
                mask[first + cell] = weights[cell] != 0 && (is_first || mask[first + cell] != 0) ? 1 : 0;
            }
        }
    }
    check_no_error_reported();
}

}  // namespace heddle::gdal
