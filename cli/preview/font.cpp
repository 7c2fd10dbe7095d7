#include "preview/font.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <map>
#include <numbers>
#include <sstream>

namespace heddle::cli {
namespace {

struct Drawing {
    char character;
    /// "x y" draws to a point, "a x y rx ry from to" along an ellipse between two angles, and "|" lifts the pen.
    const char* path;
};

// Small letters are 10 high, and descend to -4.
constexpr std::initializer_list<Drawing> drawings{
    {' ', ""},
    {'0', "a 4 7 4 7 0 360"},
    {'1', "1.4 11.4 5 14 5 0"},
    {'2', "a 4 10.2 3.8 3.8 165 -38 0.2 0 8 0"},
    {'3', "a 3.8 10.7 3.5 3.3 155 -90 2.8 7.4 | a 3.8 3.7 4 3.7 90 -160"},
    {'4', "6.2 0 6.2 14 0 4 8.4 4"},
    {'5', "7.3 14 1.5 14 a 3.7 4.5 4.2 4.5 132 -150"},
    {'6', "a 4 4.4 4 4.4 0 360 | a 5.5 5.5 5.5 8.5 75 180 0 4.4"},
    {'7', "0 14 8 14 2.8 0"},
    {'8', "a 4 10.7 3.4 3.3 0 360 | a 4 3.7 4 3.7 0 360"},
    {'9', "a 4 9.6 4 4.4 0 360 | 8 9.6 a 2.5 8.5 5.5 8.5 0 -105"},
    {'a', "a 3.9 7 3.3 3 155 0 7.2 0 | 7.2 5.8 a 3.6 2.9 3.6 2.9 90 340"},
    {'b', "0 14.5 0 0 | a 4 5 4 5 0 360"},
    {'c', "a 4.2 5 4.2 5 45 315"},
    {'d', "8 14.5 8 0 | a 4 5 4 5 0 360"},
    {'e', "0 5.3 8 5.3 a 4 5 4 5 4 318"},
    {'f', "a 4.8 11.8 2.8 2.7 75 180 2 0 | 0 10 5 10"},
    {'g', "8 10 a 4.1 -0.5 3.9 3.7 0 -150 | a 4 5.1 4 4.9 0 360"},
    {'h', "0 14.5 0 0 | a 3.7 6.3 3.7 3.7 180 0 7.4 0"},
    {'i', "0 10 0 0 | 0 13.6 0 14.1"},
    {'j', "2 10 a 0 -2 2 2.2 0 -90 | 2 13.6 2 14.1"},
    {'k', "0 14.5 0 0 | 6.2 10 0 4 | 2.3 6 6.8 0"},
    {'l', "0 14.5 0 0"},
    {'m', "0 10 0 0 | a 3.1 6.8 3.1 3.2 180 0 6.2 0 | a 9.3 6.8 3.1 3.2 180 0 12.4 0"},
    {'n', "0 10 0 0 | a 3.7 6.3 3.7 3.7 180 0 7.4 0"},
    {'o', "a 4.2 5 4.2 5 0 360"},
    {'p', "0 10 0 -4 | a 4 5 4 5 0 360"},
    {'q', "8 10 8 -4 | a 4 5 4 5 0 360"},
    {'r', "0 10 0 0 | a 3.8 6 3.8 4 180 78"},
    {'s', "a 3.4 7.5 3.1 2.5 25 255 a 3.3 2.6 3.4 2.6 70 -160"},
    {'t', "1.8 13 a 4.2 2.4 2.4 2.4 180 290 | 0 10 5 10"},
    {'u', "0 10 a 3.7 3.7 3.7 3.7 180 360 | 7.4 10 7.4 0"},
    {'v', "0 10 3.9 0 7.8 10"},
    {'w', "0 10 2.9 0 6 9.6 9.1 0 12 10"},
    {'x', "0 10 7.2 0 | 7.2 10 0 0"},
    {'y', "0 10 4 0 | 7.8 10 a 0.8 -1.6 2.6 2.5 -10 -100"},
    {'z', "0.2 10 7 10 0 0 7.2 0"},
    {'A', "0 0 5.4 14 10.8 0 | 1.8 4.4 9 4.4"},
    {'B', "0 7.4 a 4.8 10.7 3.3 3.3 -90 90 0 14 0 0 a 5.1 3.7 3.7 3.7 -90 90 0 7.4"},
    {'C', "a 6 7 6 7 42 318"},
    {'D', "0 0 0 14 a 3.8 7 6.2 7 90 -90 0 0"},
    {'E', "8 14 0 14 0 0 8 0 | 0 7.3 7.2 7.3"},
    {'F', "8 14 0 14 0 0 | 0 7.1 7 7.1"},
    {'G', "a 6 7 6 7 45 325 10.9 6.6 6.6 6.6"},
    {'H', "0 14 0 0 | 9.6 14 9.6 0 | 0 7.3 9.6 7.3"},
    {'I', "0 14 0 0"},
    {'J', "6.4 14 a 3.2 3.6 3.2 3.6 0 -170"},
    {'K', "0 14 0 0 | 8.6 14 0 5.2 | 3 8 9.2 0"},
    {'L', "0 14 0 0 7.6 0"},
    {'M', "0 0 0 14 6 1 12 14 12 0"},
    {'N', "0 0 0 14 9.8 0 9.8 14"},
    {'O', "a 6 7 6 7 0 360"},
    {'P', "0 0 0 14 a 4.6 10 4 4 90 -90 0 6"},
    {'Q', "a 6 7 6 7 0 360 | 7.4 3.4 12 -1.2"},
    {'R', "0 0 0 14 a 4.6 10.2 3.8 3.8 90 -90 0 6.4 | 4.6 6.4 9 0"},
    {'S', "a 4.5 10.5 4.1 3.5 25 255 a 4.4 3.6 4.4 3.6 70 -165"},
    {'T', "0 14 10 14 | 5 14 5 0"},
    {'U', "0 14 a 4.8 4.8 4.8 4.8 180 360 9.6 14"},
    {'V', "0 14 5.2 0 10.4 14"},
    {'W', "0 14 3.7 0 7.6 13.6 11.5 0 15.2 14"},
    {'X', "0 14 9.8 0 | 9.8 14 0 0"},
    {'Y', "0 14 5 6.2 10 14 | 5 6.2 5 0"},
    {'Z', "0.3 14 9.2 14 0 0 9.4 0"},
    {'.', "a 0.4 0.4 0.4 0.4 0 360"},
    {',', "1 0.8 0 -2.4"},
    {':', "a 0.4 0.4 0.4 0.4 0 360 | a 0.4 9 0.4 0.4 0 360"},
    {'-', "0 6 5 6"},
    {'+', "0 6.4 8 6.4 | 4 10.4 4 2.4"},
    {'_', "0 -2.6 8 -2.6"},
    {'/', "0 -1.5 5.5 14.5"},
    {'\'', "0 14.5 0 10.8"},
    {'(', "a 7 6 7 11.5 128 232"},
    {')', "a -4.3 6 7 11.5 52 -52"},
    {'<', "8 10.6 0 6.4 8 2.2"},
    {'%', "a 2.4 10.8 2.4 3.2 0 360 | a 10.6 3.2 2.4 3.2 0 360 | 10.4 14 2.6 0"},
};

constexpr double letter_spacing = 3.7;
constexpr double digit_width = 8;  // The same for all, so that columns of numbers line up.
constexpr double blank_width = 2.2;

void add_arc(std::istream& path, std::vector<Point>& stroke) {
    constexpr int steps = 24;
    Point centre{};
    Point radius{};
    double from = 0;
    double to = 0;
    path >> centre.x >> centre.y >> radius.x >> radius.y >> from >> to;
    for (int step = 0; step <= steps; ++step) {
        const double angle = std::lerp(from, to, static_cast<double>(step) / steps) * std::numbers::pi / 180;
        stroke.push_back({centre.x + radius.x * std::cos(angle), centre.y + radius.y * std::sin(angle)});
    }
}

Glyph trace(const Drawing& drawing) {
    Glyph glyph;
    glyph.strokes.emplace_back();
    std::istringstream path(drawing.path);
    for (char next = 0; path >> next;) {
        if (next == '|') {
            glyph.strokes.emplace_back();
        } else if (next == 'a') {
            add_arc(path, glyph.strokes.back());
        } else {
            Point& point = glyph.strokes.back().emplace_back();
            path.unget() >> point.x >> point.y;
        }
    }
    double width = drawing.character == ' ' ? blank_width : 0;
    for (const std::vector<Point>& stroke : glyph.strokes) {
        for (const Point& point : stroke) {
            width = std::max(width, point.x);
        }
    }
    const bool is_digit = drawing.character >= '0' && drawing.character <= '9';
    glyph.advance = (is_digit ? digit_width : width) + letter_spacing;
    return glyph;
}

}  // namespace

const Glyph* find_glyph(char character) {
    static const std::map<char, Glyph> glyphs = [] {
        std::map<char, Glyph> traced;
        for (const Drawing& drawing : drawings) {
            traced.emplace(drawing.character, trace(drawing));
        }
        return traced;
    }();
    const auto found = glyphs.find(character);
    return found == glyphs.end() ? nullptr : &found->second;
}

}  // namespace heddle::cli
