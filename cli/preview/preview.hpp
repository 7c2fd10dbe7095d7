#pragma once

#include <string>
#include <vector>

#include "formats/host_array.hpp"
#include "preview/canvas.hpp"
#include "support/console.hpp"

namespace heddle::cli {

/// From dark to light, so that the order shows in grey and to the colour-blind. The first is zone 1's.
std::vector<Colour> zone_colours(std::size_t count);

struct Caption {
    std::string title;
    std::string subtitle;
    std::vector<Row> legend;  ///< A heading, and then a row for each zone.
};

/// `zones` is uint8 of shape (height, width), with 0 for no-data.
Canvas draw_preview(const HostArray& zones, const heddle_raster_geometry& geometry, const Caption& caption);

}  // namespace heddle::cli
