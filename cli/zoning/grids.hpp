#pragma once

#include <optional>
#include <span>

#include "formats/raster.hpp"

namespace heddle::cli {

/// Fails unless all lie on one grid, with each difference and the command that mends it. `nodata` is --nodata.
void check_one_grid(std::span<const Raster> rasters, std::optional<double> nodata);

}  // namespace heddle::cli
