#include "preview/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace heddle::cli {
namespace {

double squared_distance(Point point, Point from, Point to) {
    const Point along{to.x - from.x, to.y - from.y};
    const Point offset{point.x - from.x, point.y - from.y};
    const double length = std::max(along.x * along.x + along.y * along.y, 1e-12);
    const double share = std::clamp((offset.x * along.x + offset.y * along.y) / length, 0.0, 1.0);
    const Point away{offset.x - share * along.x, offset.y - share * along.y};
    return away.x * away.x + away.y * away.y;
}

double distance_to_ink(Point point, const Glyph& glyph) {
    double least = std::numeric_limits<double>::infinity();
    for (const std::vector<Point>& stroke : glyph.strokes) {
        for (std::size_t end = 1; end < stroke.size(); ++end) {
            least = std::min(least, squared_distance(point, stroke[end - 1], stroke[end]));
        }
    }
    return std::sqrt(least);
}

}  // namespace

Colour mix(Colour a, Colour b, double share) {
    const auto channel = [share](double from, double to) {
        return static_cast<std::uint8_t>(std::lround(std::lerp(from, to, share)));
    };
    return {channel(a.red, b.red), channel(a.green, b.green), channel(a.blue, b.blue)};
}

bool can_draw(std::string_view text) {
    return std::ranges::all_of(text, [](char character) { return find_glyph(character) != nullptr; });
}

int text_width(std::string_view text, const TextStyle& style) {
    double width = 0;
    for (const char character : text) {
        const Glyph* glyph = find_glyph(character);
        width += glyph == nullptr ? 0 : glyph->advance;
    }
    return static_cast<int>(std::lround(width * style.height / capital_height));
}

Canvas::Canvas(int width, int height, Colour background)
    : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, background) {}

void Canvas::blend(int x, int y, Colour colour, double opacity) {
    if (x >= 0 && x < width_ && y >= 0 && y < height_ && opacity > 0) {
        Colour& pixel = pixels_[static_cast<std::size_t>(y) * width_ + x];
        pixel = opacity >= 1 ? colour : mix(pixel, colour, opacity);
    }
}

void Canvas::fill(Box box, Colour colour) {
    for (int y = box.top; y < box.top + box.height; ++y) {
        for (int x = box.left; x < box.left + box.width; ++x) {
            blend(x, y, colour);
        }
    }
}

void Canvas::stroke(Point from, Point to, double thickness, Colour colour) {
    const auto first = [&](double a, double b) { return static_cast<int>(std::min(a, b) - thickness); };
    const auto last = [&](double a, double b) { return static_cast<int>(std::max(a, b) + thickness); };
    for (int y = first(from.y, to.y); y <= last(from.y, to.y); ++y) {
        for (int x = first(from.x, to.x); x <= last(from.x, to.x); ++x) {
            const Point pixel{static_cast<double>(x), static_cast<double>(y)};
            blend(x, y, colour, thickness / 2 - std::sqrt(squared_distance(pixel, from, to)) + 0.5);
        }
    }
}

void Canvas::write(int left, int baseline, std::string_view text, const TextStyle& style) {
    const double scale = style.height / capital_height;
    const int overhang = style.height / 2;
    double pen = left + scale;
    for (const char character : text) {
        const Glyph* glyph = find_glyph(character);
        if (glyph == nullptr) {
            continue;
        }
        const double next = pen + glyph->advance * scale;
        for (int y = baseline - style.height - overhang; y <= baseline + overhang; ++y) {
            for (int x = static_cast<int>(pen) - overhang / 2; x <= static_cast<int>(next); ++x) {
                const double distance = distance_to_ink({(x - pen) / scale, (baseline - y) / scale}, *glyph);
                blend(x, y, style.colour, (style.weight / 2 - distance) * scale + 0.5);
            }
        }
        pen = next;
    }
}

}  // namespace heddle::cli
