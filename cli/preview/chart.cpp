#include "preview/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "preview/style.hpp"

namespace heddle::cli {
namespace {

constexpr int panel_width = 400;
constexpr int panel_height = 280;
constexpr int axis_width = 76;
constexpr Colour curve{47, 84, 150};
constexpr Colour accent{226, 106, 30};
constexpr TextStyle heading_style{14, ink};
constexpr TextStyle tick_style{11, faint_ink};

/// The least of 1, 2 or 5 times a power of ten that is no smaller.
double round_step(double least) {
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least) {
            return factor * power;
        }
    }
    return 10 * power;
}

void write_centred(Canvas& canvas, double middle, int baseline, const std::string& text, const TextStyle& style) {
    canvas.write(static_cast<int>(middle) - text_width(text, style) / 2, baseline, text, style);
}

/// Gives the value at its top. It starts at 0, so that a small difference looks small.
double draw_scale(Canvas& canvas, Box box, const std::vector<double>& values) {
    double greatest = 1;
    for (const double value : values) {
        greatest = std::isfinite(value) ? std::max(greatest, value) : greatest;
    }
    const double step = round_step(greatest / 5);
    const int steps = static_cast<int>(std::ceil(greatest / step));
    for (int tick = 0; tick <= steps; ++tick) {
        const int y = box.top + box.height - tick * box.height / steps;
        const std::string text = fmt::format("{:g}", tick * step);
        canvas.fill({box.left, y, box.width, 1}, tick == 0 ? faint_ink : rule);
        canvas.write(box.left - 10 - text_width(text, tick_style), y + tick_style.height / 2, text, tick_style);
    }
    return steps * step;
}

void draw_panel(Canvas& canvas, Box box, const std::vector<std::size_t>& counts, std::size_t suggested,
                const Series& series) {
    const auto span = static_cast<double>(counts.back() - counts.front() + 1);
    const auto x_of = [&](std::size_t count) {
        return box.left + (static_cast<double>(count - counts.front()) + 0.5) / span * box.width;
    };
    const int bottom = box.top + box.height;
    canvas.write(box.left, box.top - 18, series.title, heading_style);
    canvas.fill({static_cast<int>(x_of(suggested)) - 14, box.top, 29, box.height}, shade);
    const double top = draw_scale(canvas, box, series.values);
    write_centred(canvas, box.left + box.width / 2.0, bottom + 48, "zones", tick_style);

    const auto label_step = static_cast<std::size_t>(round_step(std::max(span / 12, 1.0)));
    std::vector<std::pair<Point, bool>> dots;
    for (std::size_t index = 0; index < counts.size(); ++index) {
        const double x = x_of(counts[index]);
        if (counts[index] % label_step == 0) {
            write_centred(canvas, x, bottom + 24, std::to_string(counts[index]), tick_style);
        }
        if (std::isfinite(series.values[index])) {
            dots.emplace_back(Point{x, bottom - series.values[index] / top * box.height}, counts[index] == suggested);
        }
    }
    for (std::size_t index = 1; index < dots.size(); ++index) {
        canvas.stroke(dots[index - 1].first, dots[index].first, 2.5, curve);
    }
    for (const auto& [place, is_suggested] : dots) {
        canvas.stroke(place, place, is_suggested ? 14 : 8, is_suggested ? accent : curve);
    }
}

}  // namespace

Canvas draw_chart(const std::string& title, const std::vector<std::size_t>& counts, std::size_t suggested,
                  const std::vector<Series>& series) {
    constexpr int pitch = axis_width + panel_width + margin;
    constexpr int top = below_heading + 40;
    Canvas canvas = headed_canvas(margin + static_cast<int>(series.size()) * pitch, top + panel_height + 48 + margin,
                                  title, fmt::format("Suggested number of zones: {}", suggested));
    int left = margin + axis_width;
    for (const Series& one : series) {
        draw_panel(canvas, {left, top, panel_width, panel_height}, counts, suggested, one);
        left += pitch;
    }
    return canvas;
}

}  // namespace heddle::cli
