#include "zoning/report.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "commands/commands.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"

namespace heddle::cli {
namespace {

constexpr double square_metres_per_hectare = 10'000;

int exponent_of(double value) {
    return std::isnormal(value) ? static_cast<int>(std::floor(std::log10(std::abs(value)))) : 0;
}

/// With the decimals that show three digits of `step`, or with an exponent where that is shorter.
std::string rounded(double value, double step) {
    const int decimals = std::max(2 - exponent_of(step), 0);
    if (std::abs(value) >= 1e12) {
        return fmt::format("{:.{}g}", value, step >= 1e6 || step < std::abs(value) * 1e-17 ? 7 : 17);
    }
    if (decimals > 9) {
        return fmt::format("{:.{}g}", value, std::clamp(exponent_of(value) + 1 + decimals, 3, 17));
    }
    return fmt::format("{:.{}f}", value, decimals);
}

/// The least difference that the table must show: between two centres, or across an ordinary zone.
double finest_step(const KMeansResult& result) {
    std::vector<double> widths;
    double step = std::numeric_limits<double>::infinity();
    for (std::size_t zone = 0; zone < result.centres.size(); ++zone) {
        if (const double width = result.maxima[zone] - result.minima[zone]; width > 0) {
            widths.push_back(width);
        }
        if (zone > 0) {
            step = std::min(step, result.centres[zone] - result.centres[zone - 1]);
        }
    }
    std::ranges::sort(widths);
    step = widths.empty() ? step : std::min(step, widths[(widths.size() - 1) / 2]);
    return std::isfinite(step) ? step : result.centres.front();
}

bool all_whole(const std::vector<double>& values) {
    return std::ranges::all_of(values,
                               [](double value) { return value == std::floor(value) && std::abs(value) < 1e12; });
}

std::string share_text(std::uint64_t count, std::uint64_t total) {
    const double percent = 100 * static_cast<double>(count) / static_cast<double>(total);
    return percent < 0.05 ? "<0.1%" : fmt::format("{:.1f}%", percent);
}

double total_of(const Areas& areas) {
    return std::accumulate(areas.values.begin(), areas.values.end(), 0.0);
}

/// To four digits of an average zone's.
std::string area_text(double area, const Areas& areas) {
    return rounded(area, total_of(areas) / static_cast<double>(areas.values.size()) / 10);
}

std::vector<double> sum_over_tiles(const HostArray& zones, const heddle_raster_geometry& geometry, std::size_t count) {
    const std::uint64_t height = zones.shape[0];
    const std::uint64_t width = zones.shape[1];
    const std::uint8_t* cells = zones.as<const std::uint8_t>().data();
    std::vector<double> areas(count);
    for (std::uint64_t row = 0; row < geometry.rows; ++row) {
        for (std::uint64_t column = 0; column < geometry.columns; ++column) {
            const auto edge = [](std::uint64_t tile, std::uint64_t tiles, std::uint64_t side) {
                return (tile * side + tiles / 2) / tiles;
            };
            const std::uint64_t left = edge(column, geometry.columns, width);
            const std::uint64_t right = edge(column + 1, geometry.columns, width);
            std::array<std::uint64_t, 256> counts{};
            for (std::uint64_t y = edge(row, geometry.rows, height); y < edge(row + 1, geometry.rows, height); ++y) {
                std::for_each(cells + y * width + left, cells + y * width + right, [&](auto zone) { ++counts[zone]; });
            }
            for (std::size_t zone = 0; zone < count; ++zone) {
                areas[zone] +=
                    static_cast<double>(counts[zone + 1]) * geometry.cell_areas[row * geometry.columns + column];
            }
        }
    }
    return areas;
}

}  // namespace

Areas zone_areas(const KMeansResult& result, const HostArray& zones, const heddle_raster_geometry& geometry) {
    Areas areas{.in_hectares = geometry.in_square_metres != 0};
    if (cell_areas_vary(geometry)) {
        areas.values = sum_over_tiles(zones, geometry, result.counts.size());
    } else if (geometry.rows == 1) {
        for (const std::uint64_t count : result.counts) {
            areas.values.push_back(static_cast<double>(count) * geometry.cell_areas[0]);
        }
    }
    for (double& area : areas.values) {
        area /= areas.in_hectares ? square_metres_per_hectare : 1;
    }
    return areas;
}

std::vector<Row> Report::table(bool for_legend) const {
    const double step = finest_step(result);
    const bool whole = all_whole(result.minima) && all_whole(result.maxima);
    const auto bound = [&](double value) { return whole ? fmt::format("{:.0f}", value) : rounded(value, step); };

    std::vector<Row> rows{{"zone", "range", "centre", "cells", "share"}};
    if (!areas.values.empty()) {
        rows.front().emplace_back(areas.in_hectares ? "area (ha)" : "area (map units)");
    }
    for (std::size_t zone = 0; zone < result.counts.size(); ++zone) {
        Row& row = rows.emplace_back(Row{
            std::to_string(zone + 1),
            bound(result.minima[zone]) + " to " + bound(result.maxima[zone]),
            rounded(result.centres[zone], step),
            std::to_string(result.counts[zone]),
            share_text(result.counts[zone], result.valid),
        });
        if (!areas.values.empty()) {
            row.push_back(area_text(areas.values[zone], areas));
        }
    }
    if (for_legend) {
        for (Row& row : rows) {
            row.erase(row.begin() + 2, row.begin() + 4);
            row.resize(areas.in_hectares ? 4 : 3);
        }
    }
    return rows;
}

std::string Report::summary() const {
    const std::string area = areas.in_hectares ? ", " + area_text(total_of(areas), areas) + " ha" : "";
    return counted(result.counts.size(), "zone") + ", " + counted(result.valid, "cell") + area;
}

void Report::print_as_text() const {
    print_table(table(false), ">>>>>>");
    std::string text = fmt::format("\n{}; {} with no data.\n", summary(), counted(cells - result.valid, "cell"));
    if (!areas.values.empty() && !areas.in_hectares) {
        text += "The raster has no CRS that gives its units, so areas are in those units, squared.\n";
    }
    text += fmt::format("Inertia {:.9g}: {}.\n", result.inertia,
                        result.method == KMeansMethod::optimal
                            ? "the optimum"
                            : fmt::format("Lloyd's algorithm, {} after {}", result.converged ? "converged" : "stopped",
                                          counted(result.iterations, "iteration")));
    const Placement& placement = result.placement;
    print(text + fmt::format("Ran on {} ({}): {}\n", placement.device, units_text(placement.device, placement.units),
                             sentence(placement.reason)));
}

void Report::print_as_json() const {
    Json centres = Json::array();
    Json ranges = Json::array();
    for (std::size_t zone = 0; zone < result.counts.size(); ++zone) {
        centres.push_back(Json::array({result.centres[zone]}));
        ranges.push_back(Json::array({result.minima[zone], result.maxima[zone]}));
    }
    const bool measured = !areas.values.empty();
    print_json({
        {"device", result.placement.device},
        {"reason", result.placement.reason},
        {"units", result.placement.units},
        {"candidate", result.placement.candidate},
        {"method", result.method == KMeansMethod::optimal ? "optimal" : "lloyd"},
        {"cells", cells},
        {"valid", result.valid},
        {"centres", centres},
        {"ranges", ranges},
        {"counts", result.counts},
        {"areas", measured ? Json(areas.values) : Json()},
        {"area_unit", measured ? Json(areas.in_hectares ? "ha" : "map units squared") : Json()},
        {"inertia", result.inertia},
        {"iterations", result.iterations},
        {"converged", result.converged},
    });
}

}  // namespace heddle::cli
