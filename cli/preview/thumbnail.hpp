#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "formats/host_array.hpp"
#include "gdal/module.h"

namespace heddle::cli {

/// Calls `use` with a span of the uint8 or int32 that `zones` holds.
template <class Use>
void with_zones(const HostArray& zones, const Use& use) {
    zones.type == HEDDLE_TYPE_UINT8 ? use(zones.as<std::uint8_t>()) : use(zones.as<std::int32_t>());
}

/// A map at the size of a picture, gathered from its rows as they pass.
class Thumbnail {
public:
    Thumbnail(const Shape& shape, const heddle_raster_geometry& geometry);

    /// The next whole rows, with 0 for no-data.
    void add(const HostArray& zones);

    int width() const { return width_; }
    int height() const { return height_; }
    /// With north up.
    std::int32_t zone_at(int x, int y) const {
        return pixels_[static_cast<std::size_t>(south_up_ ? height_ - 1 - y : y) * width_ + x];
    }

private:
    /// A few of the cells under each pixel, along one axis.
    struct Samples {
        static constexpr std::uint64_t most = 4;

        Samples() = default;
        Samples(std::uint64_t pixels, std::uint64_t cells);

        std::uint64_t each = 1;
        std::vector<std::uint64_t> at;
    };

    void add_row_of_pixels();

    std::uint64_t cells_in_row_;
    bool south_up_;
    int width_ = 0;
    int height_ = 0;
    Samples rows_;
    Samples columns_;
    std::uint64_t rows_seen_ = 0;
    std::size_t next_row_ = 0;           ///< Of those that are sampled.
    std::vector<std::int32_t> sampled_;  ///< For the next row of pixels.
    std::vector<std::int32_t> pixels_;
};

}  // namespace heddle::cli
