#include "preview/preview.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace heddle::cli {
namespace {

constexpr Colour paper{255, 255, 255};
constexpr Colour no_data{243, 244, 246};
constexpr Colour rule{208, 212, 218};
constexpr Colour ink{28, 32, 40};
constexpr Colour faint_ink{98, 106, 118};

constexpr TextStyle title_style{20, ink, 1.9};
constexpr TextStyle subtitle_style{13, faint_ink};

constexpr int margin = 36;
constexpr int map_top = 112;
constexpr int longest_side = 900;
constexpr int shortest_side = 16;  // So that a raster of one row still shows.

/// The legend stands beside the map while it is no taller, and else in columns below it.
class Legend {
public:
    explicit Legend(const std::vector<Row>& rows)
        : rows_(rows),
          zones_(static_cast<int>(rows.size()) - 1),
          style_{is_beside() ? 14 : 11, ink},
          line_(is_beside() ? 34 : 22),
          widths_(rows.front().size()) {
        for (const Row& row : rows) {
            for (std::size_t column = 0; column < row.size(); ++column) {
                widths_[column] = std::max(widths_[column], text_width(row[column], style_));
            }
        }
        block_width_ =
            line_ + std::reduce(widths_.begin(), widths_.end()) + gap() * static_cast<int>(widths_.size() - 1);
        blocks_ = is_beside() ? 1 : std::clamp((zones_ + 19) / 20, 2, 4);
        zones_per_block_ = (zones_ + blocks_ - 1) / blocks_;
    }

    bool is_beside() const { return zones_ <= 24; }
    int width() const { return blocks_ * (block_width_ + margin) - margin; }
    int height() const { return (zones_per_block_ + 1) * line_; }

    void draw(Canvas& canvas, int left, int top, const std::vector<Colour>& colours) const {
        for (int zone = 0; zone < zones_; ++zone) {
            const int x = left + zone / zones_per_block_ * (block_width_ + margin);
            const int y = top + (zone % zones_per_block_ + 1) * line_;
            if (zone % zones_per_block_ == 0) {
                draw_row(canvas, x, top, rows_.front(), {style_.height, faint_ink});
                canvas.fill({x, y - 1, block_width_, 1}, rule);
            }
            const int swatch = line_ * 3 / 4;
            canvas.fill({x, y + (line_ - swatch) / 2, swatch, swatch}, colours[zone]);
            draw_row(canvas, x, y, rows_[zone + 1], style_);
        }
    }

private:
    int gap() const { return style_.height * 3 / 2; }

    void draw_row(Canvas& canvas, int left, int top, const Row& row, const TextStyle& style) const {
        int right = left + line_ - gap();
        for (std::size_t column = 0; column < row.size(); ++column) {
            right += gap() + widths_[column];
            canvas.write(right - text_width(row[column], style), top + (line_ + style.height) / 2, row[column], style);
        }
    }

    const std::vector<Row>& rows_;
    int zones_;
    TextStyle style_;
    int line_;
    std::vector<int> widths_;
    int block_width_ = 0;
    int blocks_ = 1;
    int zones_per_block_ = 1;
};

Box fit_map(const Shape& shape, double cell_aspect) {
    const auto width = static_cast<double>(shape[1]);
    const double height = static_cast<double>(shape[0]) * (std::isnormal(cell_aspect) ? cell_aspect : 1);
    double scale = longest_side / std::max(width, height);
    if (scale >= 3) {
        scale = std::floor(scale);  // Cells large enough to see are all of one size.
    }
    const auto pixels = [scale](double side) {
        return std::max(static_cast<int>(std::lround(side * scale)), shortest_side);
    };
    return {margin, map_top, pixels(width), pixels(height)};
}

/// A few of the cells under one pixel, along one axis.
struct Samples {
    static constexpr std::uint64_t most = 4;

    Samples(std::uint64_t pixel, std::uint64_t pixels, std::uint64_t cells)
        : count(std::min((cells + pixels - 1) / pixels, most)) {
        for (std::uint64_t index = 0; index < count; ++index) {
            at[index] = (2 * (pixel * count + index) + 1) * cells / (2 * pixels * count);
        }
    }

    std::uint64_t count;
    std::array<std::uint64_t, most> at{};
};

/// An average would be a colour that the legend lacks. Any zone beats no-data, so that sparse cells still show.
std::uint8_t commonest_zone(const std::uint8_t* zones, std::uint64_t width, const Samples& rows,
                            const Samples& columns) {
    std::array<std::uint8_t, 256> votes{};
    std::uint8_t winner = 0;
    for (std::uint64_t row = 0; row < rows.count; ++row) {
        for (std::uint64_t column = 0; column < columns.count; ++column) {
            const std::uint8_t zone = zones[rows.at[row] * width + columns.at[column]];
            if (zone != 0 && ++votes[zone] > votes[winner]) {
                winner = zone;
            }
        }
    }
    return winner;
}

void draw_map(Canvas& canvas, Box box, const HostArray& zones, bool south_up, const std::vector<Colour>& colours) {
    canvas.fill({box.left - 1, box.top - 1, box.width + 2, box.height + 2}, rule);
    const std::uint8_t* cells = zones.as<const std::uint8_t>().data();
    for (int y = 0; y < box.height; ++y) {
        const Samples rows(south_up ? box.height - 1 - y : y, box.height, zones.shape[0]);
        for (int x = 0; x < box.width; ++x) {
            const Samples columns(x, box.width, zones.shape[1]);
            const std::uint8_t zone = commonest_zone(cells, zones.shape[1], rows, columns);
            canvas.blend(box.left + x, box.top + y, zone == 0 ? no_data : colours[zone - 1]);
        }
    }
}

}  // namespace

std::vector<Colour> zone_colours(std::size_t count) {
    constexpr std::array<Colour, 6> ramp{
        {{52, 32, 102}, {47, 84, 150}, {28, 135, 150}, {62, 178, 124}, {160, 212, 80}, {250, 230, 70}}};
    std::vector<Colour> colours;
    for (std::size_t zone = 0; zone < count; ++zone) {
        const double share = count == 1 ? 0.5 : static_cast<double>(zone) / static_cast<double>(count - 1);
        const double position = share * (ramp.size() - 1);
        const std::size_t below = std::min(static_cast<std::size_t>(position), ramp.size() - 2);
        colours.push_back(mix(ramp[below], ramp[below + 1], position - static_cast<double>(below)));
    }
    return colours;
}

Canvas draw_preview(const HostArray& zones, const heddle_raster_geometry& geometry, const Caption& caption) {
    const std::vector<Colour> colours = zone_colours(caption.legend.size() - 1);
    const Legend legend(caption.legend);
    const Box map = fit_map(zones.shape, geometry.cell_aspect);
    const int legend_left = legend.is_beside() ? map.left + map.width + margin : margin;
    const int legend_top = legend.is_beside() ? map.top - 6 : map.top + map.height + margin / 2;
    const int right =
        std::max({map.left + map.width, legend_left + legend.width(), margin + text_width(caption.title, title_style),
                  margin + text_width(caption.subtitle, subtitle_style)});

    Canvas canvas(right + margin, std::max(map.top + map.height, legend_top + legend.height()) + margin, paper);
    canvas.write(margin, margin + title_style.height, caption.title, title_style);
    canvas.write(margin, map_top - 24, caption.subtitle, subtitle_style);
    draw_map(canvas, map, zones, geometry.south_up != 0, colours);
    legend.draw(canvas, legend_left, legend_top, colours);
    return canvas;
}

}  // namespace heddle::cli
