#include "preview/preview.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "preview/style.hpp"

namespace heddle::cli {
namespace {

/// Of more zones than this, the legend shows a few at even steps.
constexpr std::size_t longest_legend = 255;
constexpr std::size_t short_legend = 20;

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

void draw_map(Canvas& canvas, const Thumbnail& map, const std::vector<Colour>& colours) {
    canvas.fill({margin - 1, below_heading - 1, map.width() + 2, map.height() + 2}, rule);
    for (int y = 0; y < map.height(); ++y) {
        for (int x = 0; x < map.width(); ++x) {
            const std::int32_t zone = map.zone_at(x, y);
            canvas.blend(margin + x, below_heading + y, zone == 0 ? shade : colours[zone - 1]);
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

Canvas draw_preview(const Thumbnail& map, const Caption& caption) {
    const std::vector<Colour> colours = zone_colours(caption.legend.size() - 1);
    const std::size_t shown = colours.size() > longest_legend ? short_legend : colours.size();
    std::vector<Row> rows{caption.legend.front()};
    std::vector<Colour> swatches;
    for (std::size_t index = 0; index < shown; ++index) {
        const std::size_t zone = index * (colours.size() - 1) / std::max<std::size_t>(shown - 1, 1);
        rows.push_back(caption.legend[zone + 1]);
        swatches.push_back(colours[zone]);
    }
    const Legend legend(rows);
    const int map_right = margin + map.width();
    const int map_bottom = below_heading + map.height();
    const int legend_left = legend.is_beside() ? map_right + margin : margin;
    const int legend_top = legend.is_beside() ? below_heading - 6 : map_bottom + margin / 2;

    Canvas canvas =
        headed_canvas(std::max(map_right, legend_left + legend.width()) + margin,
                      std::max(map_bottom, legend_top + legend.height()) + margin, caption.title, caption.subtitle);
    draw_map(canvas, map, colours);
    legend.draw(canvas, legend_left, legend_top, swatches);
    return canvas;
}

}  // namespace heddle::cli
