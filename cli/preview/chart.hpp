#pragma once

#include <string>
#include <vector>

#include "preview/canvas.hpp"

namespace heddle::cli {

struct Series {
    std::string title;
    std::vector<double> values;  ///< One for each count of zones, 0 or more. Those that are not finite are left out.
};

/// A panel for each series, against the ascending `counts` of zones.
Canvas draw_chart(const std::string& title, const std::vector<std::size_t>& counts, std::size_t suggested,
                  const std::vector<Series>& series);

}  // namespace heddle::cli
