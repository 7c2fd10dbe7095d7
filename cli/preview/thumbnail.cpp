#include "preview/thumbnail.hpp"

#include <algorithm>
#include <cmath>

namespace heddle::cli {
namespace {

constexpr int longest_side = 900;
constexpr int shortest_side = 16;  // So that a raster of one row still shows.

/// An average would be a colour that the legend lacks. Any zone beats no-data, so that sparse cells still show.
std::int32_t commonest_zone(std::span<const std::int32_t> zones) {
    std::int32_t winner = 0;
    std::ptrdiff_t most_votes = 0;
    for (auto zone = zones.begin(); zone != zones.end(); ++zone) {
        if (const std::ptrdiff_t votes = std::count(zones.begin(), zone + 1, *zone); *zone != 0 && votes > most_votes) {
            winner = *zone;
            most_votes = votes;
        }
    }
    return winner;
}

}  // namespace

Thumbnail::Samples::Samples(std::uint64_t pixels, std::uint64_t cells)
    : each(std::min((cells + pixels - 1) / pixels, most)), at(pixels * each) {
    for (std::uint64_t index = 0; index < at.size(); ++index) {
        at[index] = (2 * index + 1) * cells / (2 * at.size());
    }
}

Thumbnail::Thumbnail(const Shape& shape, const heddle_raster_geometry& geometry)
    : cells_in_row_(shape[1]), south_up_(geometry.south_up != 0) {
    const auto across = static_cast<double>(shape[1]);
    const double down =
        static_cast<double>(shape[0]) * (std::isnormal(geometry.cell_aspect) ? geometry.cell_aspect : 1);
    double scale = longest_side / std::max(across, down);
    if (scale >= 3) {
        scale = std::floor(scale);  // Cells large enough to see are all of one size.
    }
    width_ = std::max(static_cast<int>(std::lround(across * scale)), shortest_side);
    height_ = std::max(static_cast<int>(std::lround(down * scale)), shortest_side);
    rows_ = Samples(height_, shape[0]);
    columns_ = Samples(width_, shape[1]);
}

void Thumbnail::add(const HostArray& zones) {
    const std::uint64_t top = rows_seen_;
    rows_seen_ += zones.count() / cells_in_row_;
    while (next_row_ < rows_.at.size() && rows_.at[next_row_] < rows_seen_) {
        with_zones(zones.part((rows_.at[next_row_] - top) * cells_in_row_, cells_in_row_), [&](auto row) {
            for (const std::uint64_t column : columns_.at) {
                sampled_.push_back(row[column]);
            }
        });
        if (++next_row_ % rows_.each == 0) {
            add_row_of_pixels();
        }
    }
}

void Thumbnail::add_row_of_pixels() {
    std::array<std::int32_t, Samples::most * Samples::most> under{};
    for (std::size_t first = 0; first < columns_.at.size(); first += columns_.each) {
        for (std::size_t row = 0; row < rows_.each; ++row) {
            std::copy_n(&sampled_[row * columns_.at.size() + first], columns_.each, &under[row * columns_.each]);
        }
        pixels_.push_back(commonest_zone(std::span(under).first(rows_.each * columns_.each)));
    }
    sampled_.clear();
}

}  // namespace heddle::cli
