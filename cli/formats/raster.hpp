// Rasters and pictures, through the GDAL module, which is loaded at first use.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "formats/host_array.hpp"
#include "gdal/module.h"
#include "support/outputs.hpp"

namespace heddle::cli {

Path gdal_module_path();

/// Where GDAL looks for a file's statistics, overviews and mask. Writing the file removes them, as they would mislead.
std::vector<Path> sidecars_of(const Path& path);

/// The module is absent, or cannot be loaded.
struct NoGdal : std::runtime_error {
    NoGdal(const std::string& problem_text, const std::string& remedy_text);

    std::string problem;
    std::string remedy;
};

const heddle_gdal& gdal();

class Raster {
public:
    /// `name` is a path, or anything else that GDAL opens.
    explicit Raster(std::string name);

    std::span<const heddle_band_info> bands() const { return {info_.bands, info_.band_count}; }
    std::vector<Path> files() const;

    struct Cells {
        HostArray values;
        HostArray mask;  ///< Of no type where the band has none.
    };
    Cells read(std::uint64_t band) const;

    heddle_raster_geometry geometry() const;

    /// On this raster's grid.
    void write_geotiff(Outputs& outputs, const Path& path, const HostArray& zones,
                       std::span<const heddle_colour> colours) const;

private:
    std::string name_;
    heddle_raster_info info_{};
    std::shared_ptr<heddle_raster> handle_;
};

void write_png(Outputs& outputs, const Path& path, std::span<const heddle_colour> pixels, int width, int height);

}  // namespace heddle::cli
