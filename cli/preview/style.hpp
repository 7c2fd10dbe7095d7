// What the map and the chart have in common.
#pragma once

#include <algorithm>

#include "preview/canvas.hpp"

namespace heddle::cli {

inline constexpr Colour paper{255, 255, 255};
inline constexpr Colour shade{243, 244, 246};
inline constexpr Colour rule{208, 212, 218};
inline constexpr Colour ink{28, 32, 40};
inline constexpr Colour faint_ink{98, 106, 118};

inline constexpr TextStyle title_style{20, ink, 1.9};
inline constexpr TextStyle subtitle_style{13, faint_ink};

inline constexpr int margin = 36;
inline constexpr int below_heading = 112;

/// A blank picture of at least this size, wide enough for its heading.
inline Canvas headed_canvas(int width, int height, std::string_view title, std::string_view subtitle) {
    const int heading = std::max(text_width(title, title_style), text_width(subtitle, subtitle_style));
    Canvas canvas(std::max(width, heading + 2 * margin), height, paper);
    canvas.write(margin, margin + title_style.height, title, title_style);
    canvas.write(margin, below_heading - 24, subtitle, subtitle_style);
    return canvas;
}

}  // namespace heddle::cli
