// The module's C functions, and GDAL's set-up and errors.
#include <cpl_conv.h>
#include <cpl_string.h>
#include <ogr_srs_api.h>

#include <set>
#include <stdexcept>

#include "gdal/encode.hpp"
#include "gdal/geotiff.hpp"
#include "gdal/raster.hpp"
#include "gdal/vector.hpp"

namespace heddle::gdal {
namespace {

heddle_notice_callback notice_callback = nullptr;
heddle_progress_callback progress_callback = nullptr;
std::string first_error;

void CPL_STDCALL on_report(CPLErr level, CPLErrorNum /*number*/, const char* message) {
    static std::set<std::string> warnings;  // A flaw in a file is often reported for each of its blocks.
    if (level >= CE_Failure && first_error.empty()) {
        first_error = message;
    } else if (level == CE_Warning && warnings.insert(message).second) {
        notice_callback(nullptr, ("GDAL warns: " + std::string(message)).c_str());
    }
}

template <class Body>
const char* guarded(Body&& body) noexcept {
    static std::string failure;
    try {
        first_error.clear();
        body();
        return nullptr;
    } catch (const std::exception& error) {
        failure = error.what();
        return failure.c_str();
    }
}

void set_default(const char* option, const char* value) {
    if (CPLGetConfigOption(option, nullptr) == nullptr) {
        CPLSetConfigOption(option, value);
    }
}

void start_gdal() {
    CPLSetErrorHandler(on_report);
    // GDAL would round the text of these grids to float32, or guess from the first rows that it is all integers.
    for (const char* option : {"AAIGRID_DATATYPE", "GRASSASCIIGRID_DATATYPE", "GXF_DATATYPE"}) {
        set_default(option, "Float64");
    }
    // Each block is read once, so a large cache would only be a second copy of the raster.
    set_default("GDAL_CACHEMAX", "64");
    // A truncated JPEG is otherwise a warning, and its missing cells are made up.
    set_default("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
    // A sheet's header is found as that of a CSV file is, so all its rows must come as they stand.
    for (const std::string driver : {"XLSX", "ODS"}) {
        CPLSetConfigOption(("OGR_" + driver + "_HEADERS").c_str(), "DISABLE");
        CPLSetConfigOption(("OGR_" + driver + "_FIELD_TYPES").c_str(), "STRING");
    }
    GDALAllRegister();
}

const char* const* listed(const StringList& list) {
    static const char* const empty = nullptr;
    return list ? list.get() : &empty;
}

const char* open(const char* name, heddle_raster** raster, heddle_raster_info* info) {
    return guarded([&] {
        std::unique_ptr<heddle_raster> opened = open_raster(name);
        *info = {.width = static_cast<std::uint64_t>(opened->width),
                 .height = static_cast<std::uint64_t>(opened->height),
                 .bands = opened->bands.data(),
                 .band_count = opened->bands.size(),
                 .files = listed(opened->files),
                 .block_height = static_cast<std::uint64_t>(opened->block_height),
                 .transform = opened->transform ? opened->transform->data() : nullptr,
                 .crs = opened->crs.c_str(),
                 .crs_name = opened->crs_name.c_str()};
        *raster = opened.release();
    });
}

std::int32_t have_same_crs(heddle_raster* one, heddle_raster* other) {
    // A raster's x and y are east and north, whatever the order of its CRS's axes.
    const std::array<const char*, 2> options{"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", nullptr};
    OGRSpatialReferenceH first = GDALGetSpatialRef(one->dataset.get());
    OGRSpatialReferenceH second = GDALGetSpatialRef(other->dataset.get());
    return first == second || (first != nullptr && second != nullptr && OSRIsSameEx(first, second, options.data()) != 0)
               ? 1
               : 0;
}

const char* begin_geotiff(heddle_raster* like, const char* path, const heddle_colour* colours, std::uint64_t zone_count,
                          heddle_geotiff** geotiff) {
    return guarded(
        [&] { *geotiff = std::make_unique<heddle_geotiff>(*like, path, std::span(colours, zone_count)).release(); });
}

const char* open_vector(const char* name, const char* layer, heddle_vector** vector, heddle_vector_info* info) {
    return guarded([&] {
        auto opened = std::make_unique<heddle_vector>(name, layer);
        *info = {.files = listed(opened->files()), .has_geometry = opened->has_geometry() ? 1 : 0};
        *vector = opened.release();
    });
}

template <class Handle>
void release(Handle* handle) {
    std::default_delete<Handle>()(handle);
}

heddle_gdal functions{
    .open = open,
    .close = release,
    .read = [](heddle_raster* raster,
               const heddle_strip* strip) { return guarded([&] { read_strip(*raster, *strip); }); },
    .measure = [](heddle_raster* raster,
                  heddle_raster_geometry* geometry) { return guarded([&] { *geometry = measure(*raster); }); },
    .have_same_crs = have_same_crs,
    .begin_geotiff = begin_geotiff,
    .add_to_geotiff = [](heddle_geotiff* geotiff, heddle_zones zones,
                         std::uint64_t rows) { return guarded([&] { geotiff->add(zones, rows); }); },
    .finish_geotiff = [](heddle_geotiff* geotiff) { return guarded([&] { geotiff->finish(); }); },
    .close_geotiff = release,
    .encode_png =
        [](const heddle_colour* pixels, std::int32_t width, std::int32_t height, heddle_receiver receiver) {
            return guarded([&] { encode_png(pixels, width, height, receiver); });
        },
    .open_vector = open_vector,
    .close_vector = release,
    .read_row = [](heddle_vector* vector, std::uint64_t number,
                   const char* const** fields) { return guarded([&] { *fields = vector->row(number); }); },
    .check_vector_format = [](const char* name) { return guarded([&] { check_vector_format(name); }); },
    .encode_features =
        [](heddle_vector* vector, const char* field, const std::int32_t* zones, std::uint64_t zone_count,
           heddle_receiver receiver) {
            return guarded([&] { encode_features(vector->layer(), field, {zones, zone_count}, receiver); });
        },
    .encode_sheet = [](const heddle_rows* rows,
                       heddle_receiver receiver) { return guarded([&] { encode_sheet(*rows, receiver); }); },
    .encode_polygons =
        [](heddle_raster* like, heddle_zones zones, const heddle_rows* attributes, heddle_receiver receiver) {
            return guarded([&] { encode_polygons(*like, zones, *attributes, receiver); });
        },
};

}  // namespace

void ListFreer::operator()(char** list) const {
    CSLDestroy(list);
}

void throw_gdal_error(const std::string& advice) {
    std::string message = first_error.empty() ? "GDAL failed and gave no reason" : first_error;
    message.erase(message.find_last_not_of(". \n") + 1);
    throw std::runtime_error(advice.empty() ? message : message + ". " + advice);
}

void check_no_error_reported() {
    if (!first_error.empty()) {
        throw_gdal_error();
    }
}

bool may_go_on(const char* stage, double done) {
    return progress_callback(nullptr, stage, done) == 0;
}

void advance(const char* stage, double done) {
    if (!may_go_on(stage, done)) {
        throw std::runtime_error("cancelled");
    }
}

}  // namespace heddle::gdal

const heddle_gdal* heddle_gdal_start(std::uint32_t version, heddle_notice_callback notice,
                                     heddle_progress_callback progress) {
    using namespace heddle::gdal;
    if (version != HEDDLE_GDAL_VERSION) {
        return nullptr;
    }
    notice_callback = notice;
    progress_callback = progress;
    start_gdal();
    static const std::string release = GDALVersionInfo("RELEASE_NAME");
    functions.release = release.c_str();
    return &functions;
}
