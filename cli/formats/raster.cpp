#include "formats/raster.hpp"

namespace heddle::cli {

Raster::Raster(std::string name) : name_(std::move(name)) {
    heddle_raster* opened = nullptr;
    check_gdal_call(gdal().open(name_.c_str(), &opened, &info_), "read", name_);
    handle_.reset(opened, gdal().close);
}

void Raster::read(const heddle_strip& strip) const {
    check_gdal_call(gdal().read(handle(), &strip), "read", name_);
}

heddle_raster_geometry Raster::geometry() const {
    heddle_raster_geometry geometry{};
    check_gdal_call(gdal().measure(handle(), &geometry), "measure", name_);
    return geometry;
}

GeoTiffWriter::GeoTiffWriter(Outputs& outputs, Path path, const Raster& like, std::span<const heddle_colour> colours)
    : outputs_(outputs), path_(std::move(path)), staged_(outputs.stage(path_)), width_(like.info().width) {
    check_gdal_call(gdal().begin_geotiff(like.handle(), staged_.c_str(), colours.data(), colours.size(), &handle_),
                    "write", path_);
}

GeoTiffWriter::~GeoTiffWriter() {
    gdal().close_geotiff(handle_);
    std::error_code ignored;
    std::filesystem::remove(staged_notes(), ignored);
}

void GeoTiffWriter::add(const HostArray& zones) const {
    check_gdal_call(gdal().add_to_geotiff(handle_, {zones.data(), zones.type}, zones.count() / width_), "write", path_);
}

void GeoTiffWriter::finish() const {
    check_gdal_call(gdal().finish_geotiff(handle_), "write", path_);
    retire_sidecars(outputs_, path_);
    if (std::filesystem::exists(staged_notes())) {
        outputs_.write(path_.string() + ".aux.xml", {os::Memory::of_file(staged_notes()).bytes()});
    }
}

void write_png(Outputs& outputs, const Path& path, std::span<const heddle_colour> pixels, int width, int height) {
    write_encoded(outputs, path,
                  [&](heddle_receiver receiver) { return gdal().encode_png(pixels.data(), width, height, receiver); });
}

}  // namespace heddle::cli
