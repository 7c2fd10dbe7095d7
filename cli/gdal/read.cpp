#include <cpl_string.h>
#include <ogr_srs_api.h>

#include <algorithm>
#include <span>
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
    throw std::runtime_error(names.empty() ? std::string("it has no raster band. ") + advice_for_features
                                           : "it holds subdatasets:" + names + "\nGive one of them as the input");
}

void describe_crs(OGRSpatialReferenceH crs, heddle_raster& raster) {
    const char* name = OSRGetName(crs);
    raster.crs_name = name == nullptr ? "unknown" : name;
    raster.crs = code_of(crs);
    if (char* text = nullptr; raster.crs.empty()) {
        const std::array<const char*, 3> options{"FORMAT=WKT2", "MULTILINE=NO", nullptr};
        OSRExportToWktEx(crs, &text, options.data());
        raster.crs = text == nullptr ? "" : text;
        CPLFree(text);
    }
}

void copy_text_cells(heddle_raster& raster, const heddle_strip& strip) {
    const std::uint64_t width = raster.width;
    if (raster.text_cells.empty()) {
        raster.text_cells.resize(width * raster.height);
        if (raster.text_grid) {
            raster.text_grid->read(width, raster.height, raster.text_cells.data());
        } else {
            raster.text_table->read(raster.transform.value_or(GeoTransform{}), width, raster.height,
                                    raster.text_cells.data());
        }
    }
    std::copy_n(&raster.text_cells[strip.top * width], strip.rows * width, static_cast<double*>(strip.bands->values));
}

/// A part of a strip. Where a block holds all the bands, GDAL's cache keeps it until each has been taken.
struct Window {
    int left;
    int top;
    int width;
    int height;
    std::size_t first;   ///< Its first cell's place in the strip.
    std::size_t stride;  ///< The strip's width.

    void read(GDALRasterBandH band, GDALDataType type, void* cells, std::size_t cells_in_row) const {
        const auto row_bytes = static_cast<GSpacing>(cells_in_row) * GDALGetDataTypeSizeBytes(type);
        check(
            GDALRasterIOEx(band, GF_Read, left, top, width, height, cells, width, height, type, 0, row_bytes, nullptr));
    }
};

void read_values(const heddle_raster& raster, const heddle_band_cells& cells, const Window& window) {
    GDALRasterBandH band = GDALGetRasterBand(raster.dataset.get(), static_cast<int>(cells.band) + 1);
    const GDALDataType type =
        raster.bands[cells.band].type == HEDDLE_TYPE_FLOAT32 ? GDT_Float32 : GDALGetRasterDataType(band);
    window.read(band, type, static_cast<std::byte*>(cells.values) + window.first * GDALGetDataTypeSizeBytes(type),
                window.stride);
}

void apply_mask(GDALRasterBandH source, std::uint8_t* mask, const Window& window) {
    const std::size_t width = window.width;
    std::vector<float> weights(width * window.height);  // Alpha may be of any type, and 0.4 is not 0.
    window.read(source, GDT_Float32, weights.data(), width);
    for (int row = 0; row < window.height; ++row) {
        std::uint8_t* kept = mask + window.first + row * window.stride;
        std::transform(kept, kept + width, &weights[row * width], kept,
                       [](std::uint8_t before, float weight) { return weight != 0 ? before : std::uint8_t{0}; });
    }
}

std::vector<GDALRasterBandH> masks_of(GDALDatasetH dataset, const heddle_strip& strip) {
    std::vector<GDALRasterBandH> masks;
    for (const heddle_band_cells& cells : std::span(strip.bands, strip.band_count)) {
        for (GDALRasterBandH mask : masks_of(dataset, GDALGetRasterBand(dataset, static_cast<int>(cells.band) + 1))) {
            if (std::ranges::find(masks, mask) == masks.end()) {
                masks.push_back(mask);
            }
        }
    }
    return masks;
}

}  // namespace

std::string code_of(OGRSpatialReferenceH crs) {
    const char* authority = OSRGetAuthorityName(crs, nullptr);
    const char* code = OSRGetAuthorityCode(crs, nullptr);
    return authority != nullptr && code != nullptr ? std::string(authority) + ':' + code : "";
}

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
    GDALGetBlockSize(GDALGetRasterBand(dataset, 1), &raster->block_width, &raster->block_height);
    raster->block_width = std::clamp(raster->block_width, 1, raster->width);
    raster->block_height = std::clamp(raster->block_height, 1, raster->height);
    if (OGRSpatialReferenceH crs = GDALGetSpatialRef(dataset)) {
        describe_crs(crs, *raster);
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

void read_strip(heddle_raster& raster, const heddle_strip& strip) {
    const bool is_text = raster.text_grid || raster.text_table;
    if (is_text) {
        copy_text_cells(raster, strip);
    }
    const std::vector<GDALRasterBandH> masks = masks_of(raster.dataset.get(), strip);
    std::fill_n(strip.mask, masks.empty() ? 0 : strip.rows * raster.width, 1);

    // A window is whole blocks, with about a million values.
    const std::int64_t width = raster.width;
    const std::int64_t blocks =
        std::max<std::int64_t>((1 << 20) / std::ssize(raster.bands) / raster.block_width / raster.block_height, 1);
    const std::int64_t across = std::min(blocks * raster.block_width, width);
    const std::int64_t down = std::max<std::int64_t>(blocks * raster.block_width / width, 1) * raster.block_height;
    const auto bottom = static_cast<std::int64_t>(strip.top + strip.rows);
    for (auto top = static_cast<std::int64_t>(strip.top); top < bottom; top += down) {
        advance("reading", static_cast<double>(top) / raster.height);
        for (std::int64_t left = 0; left < width; left += across) {
            const Window window{.left = static_cast<int>(left),
                                .top = static_cast<int>(top),
                                .width = static_cast<int>(std::min(across, width - left)),
                                .height = static_cast<int>(std::min(down, bottom - top)),
                                .first = (top - strip.top) * width + left,
                                .stride = static_cast<std::size_t>(width)};
            for (const heddle_band_cells& cells : std::span(strip.bands, is_text ? 0 : strip.band_count)) {
                read_values(raster, cells, window);
            }
            for (GDALRasterBandH mask : masks) {
                apply_mask(mask, strip.mask, window);
            }
        }
    }
    check_no_error_reported();
}

}  // namespace heddle::gdal
