#pragma once

#include <string>
#include <vector>

#include "preview/canvas.hpp"
#include "preview/thumbnail.hpp"
#include "support/console.hpp"

namespace heddle::cli {

/// From dark to light, so that the order shows in grey and to the colour-blind. The first is zone 1's.
std::vector<Colour> zone_colours(std::size_t count);

struct Caption {
    std::string title;
    std::string subtitle;
    std::vector<Row> legend;  ///< A heading, and then a row for each zone.
};

Canvas draw_preview(const Thumbnail& map, const Caption& caption);

}  // namespace heddle::cli
