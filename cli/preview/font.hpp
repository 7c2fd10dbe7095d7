// A font of pen strokes, which is smooth at any size and needs no file.
#pragma once

#include <vector>

namespace heddle::cli {

/// In the font's units: x from the glyph's left, y up from the baseline.
struct Point {
    double x;
    double y;
};

inline constexpr double capital_height = 14;

struct Glyph {
    std::vector<std::vector<Point>> strokes;
    double advance = 0;
};

/// Null for a character that the font lacks.
const Glyph* find_glyph(char character);

}  // namespace heddle::cli
