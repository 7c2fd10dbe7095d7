#pragma once

#include <memory>
#include <span>
#include <string>

#include "formats/gdal_module.hpp"
#include "formats/host_array.hpp"

namespace heddle::cli {

class Raster {
public:
    /// `name` is a path, or anything else that GDAL opens.
    explicit Raster(std::string name);

    const std::string& name() const { return name_; }
    const heddle_raster_info& info() const { return info_; }
    heddle_raster* handle() const { return handle_.get(); }
    std::span<const heddle_band_info> bands() const { return {info_.bands, info_.band_count}; }

    void read(const heddle_strip& strip) const;
    heddle_raster_geometry geometry() const;

private:
    std::string name_;
    heddle_raster_info info_{};
    std::shared_ptr<heddle_raster> handle_;
};

/// A map of zones on a raster's grid, written from the top down.
class GeoTiffWriter {
public:
    GeoTiffWriter(Outputs& outputs, Path path, const Raster& like, std::span<const heddle_colour> colours);
    GeoTiffWriter(const GeoTiffWriter&) = delete;
    GeoTiffWriter& operator=(const GeoTiffWriter&) = delete;
    ~GeoTiffWriter();

    /// Whole rows.
    void add(const HostArray& zones) const;
    void finish() const;

private:
    Path staged_notes() const { return staged_.string() + ".aux.xml"; }

    Outputs& outputs_;
    Path path_;
    Path staged_;
    std::uint64_t width_;
    heddle_geotiff* handle_ = nullptr;
};

void write_png(Outputs& outputs, const Path& path, std::span<const heddle_colour> pixels, int width, int height);

}  // namespace heddle::cli
