// The module's C functions, and GDAL's set-up and errors.
#include <cpl_conv.h>
#include <cpl_string.h>

#include <set>
#include <stdexcept>

#include "gdal/raster.hpp"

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
    set_default("GDAL_CACHEMAX", "128");
    // A truncated JPEG is otherwise a warning, and its missing cells are made up.
    set_default("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
    GDALAllRegister();
}

const char* open(const char* name, heddle_raster** raster, heddle_raster_info* info) {
    return guarded([&] {
        std::unique_ptr<heddle_raster> opened = open_raster(name);
        static const char* const no_files = nullptr;
        *info = {.width = static_cast<std::uint64_t>(opened->width),
                 .height = static_cast<std::uint64_t>(opened->height),
                 .bands = opened->bands.data(),
                 .band_count = opened->bands.size(),
                 .files = opened->files ? opened->files.get() : &no_files};
        *raster = opened.release();
    });
}

heddle_gdal functions{
    .open = open,
    .close = [](heddle_raster* raster) { std::default_delete<heddle_raster>()(raster); },
    .read =
        [](heddle_raster* raster, std::uint64_t band, void* values, std::uint8_t* mask) {
            return guarded([&] { read_band(*raster, static_cast<int>(band), values, mask); });
        },
    .measure = [](heddle_raster* raster,
                  heddle_raster_geometry* geometry) { return guarded([&] { *geometry = measure(*raster); }); },
    .encode_geotiff =
        [](heddle_raster* like, const std::uint8_t* zones, const heddle_colour* colours, std::uint64_t colour_count,
           heddle_file_callback receive, void* user) {
            return guarded([&] { encode_geotiff(*like, zones, {colours, colours + colour_count}, {receive, user}); });
        },
    .encode_png = [](const heddle_colour* pixels, std::int32_t width, std::int32_t height, heddle_file_callback receive,
                     void* user) { return guarded([&] { encode_png(pixels, width, height, {receive, user}); }); },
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

void advance(const char* stage, double done) {
    if (progress_callback(nullptr, stage, done) != 0) {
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
