#pragma once

#include <vector>

#include "formats/raster.hpp"
#include "zoning/bands.hpp"
#include "zoning/cells.hpp"

namespace heddle::cli {

/// The chosen bands of rasters on one grid, and their weights, opened but not yet read.
class RasterStack {
public:
    explicit RasterStack(const KMeansArguments& arguments);

    const Raster& grid() const { return rasters_.front(); }
    const std::vector<OfferedBand>& bands() const { return bands_; }
    std::vector<Path> files() const;

    /// The memory that reading takes for each cell.
    std::uint64_t cell_bytes() const;
    /// The most that any of the rasters has.
    std::uint64_t block_height() const;

    /// The next call reuses the memory.
    Cells read(std::uint64_t top, std::uint64_t rows);

private:
    /// One band as it is read: the chosen ones, and then that of the weights.
    struct Plane {
        std::size_t raster;
        std::uint64_t band;
        HostLayer layer;
    };

    void add_plane(std::size_t raster, std::uint64_t band, std::optional<double> nodata);
    void read_raster(std::size_t raster, std::uint64_t top, std::uint64_t rows) const;

    std::vector<Raster> rasters_;
    std::vector<OfferedBand> bands_;
    std::vector<Plane> planes_;
};

}  // namespace heddle::cli
