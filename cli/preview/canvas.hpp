#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "gdal/module.h"
#include "preview/font.hpp"

namespace heddle::cli {

using Colour = heddle_colour;

/// `share` of the way from `a` to `b`.
Colour mix(Colour a, Colour b, double share);

struct Box {
    int left;
    int top;
    int width;
    int height;
};

struct TextStyle {
    int height;  ///< Of a capital, in pixels.
    Colour colour;
    double weight = 1.55;  ///< The pen's width, in the font's units.
};

bool can_draw(std::string_view text);
int text_width(std::string_view text, const TextStyle& style);

class Canvas {
public:
    Canvas(int width, int height, Colour background);

    int width() const { return width_; }
    int height() const { return height_; }
    std::span<const Colour> pixels() const { return pixels_; }

    /// What falls outside the canvas is dropped.
    void blend(int x, int y, Colour colour, double opacity = 1);
    void fill(Box box, Colour colour);
    /// A line with round ends, between places in pixels.
    void stroke(Point from, Point to, double thickness, Colour colour);
    void write(int left, int baseline, std::string_view text, const TextStyle& style);

private:
    int width_;
    int height_;
    std::vector<Colour> pixels_;
};

}  // namespace heddle::cli
