#include "zoning/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "preview/canvas.hpp"
#include "support/console.hpp"

namespace heddle::cli {
namespace {

constexpr std::size_t most_bands_in_table = 12;
constexpr std::size_t most_bands_in_legend = 6;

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

/// The least difference that a table must show in a band: across an ordinary zone, or between two centres that the
/// band alone tells apart.
double finest_step(const KMeansResult& result, std::size_t band) {
    std::vector<double> widths;
    double step = std::numeric_limits<double>::infinity();
    for (std::size_t index = band; index < result.centres.size(); index += result.bands) {
        if (const double width = result.maxima[index] - result.minima[index]; width > 0) {
            widths.push_back(width);
        }
        const double gap = index == band ? 0 : std::abs(result.centres[index] - result.centres[index - result.bands]);
        if (gap > 0) {
            step = std::min(step, gap);
        }
    }
    std::ranges::sort(widths);
    if (!widths.empty()) {
        const double usual = widths[(widths.size() - 1) / 2];
        step = result.bands == 1 ? std::min(step, usual) : usual;
    }
    return std::isfinite(step) ? step : result.centres[band];
}

bool all_whole(const std::vector<double>& values) {
    return std::ranges::all_of(values,
                               [](double value) { return value == std::floor(value) && std::abs(value) < 1e12; });
}

std::string share_text(std::uint64_t count, std::uint64_t total) {
    const double percent = 100 * static_cast<double>(count) / static_cast<double>(total);
    return percent < 0.05 && count != 0 ? "<0.1%" : fmt::format("{:.1f}%", percent);
}

double total_of(const Areas& areas) {
    return std::accumulate(areas.values.begin(), areas.values.end(), 0.0);
}

/// Shows four digits of an average zone's.
double area_step(const Areas& areas) {
    return total_of(areas) / static_cast<double>(areas.values.size()) / 10;
}

/// Builds a table with a row for each zone.
class ZoneRows {
public:
    explicit ZoneRows(const Report& report)
        : report_(report), clusters_(report.fit.clusters), rows_(clusters_.counts.size() + 1) {
        add("zone", [](std::size_t zone) { return std::to_string(zone + 1); });
    }

    const std::vector<Row>& rows() const { return rows_; }
    void print() const { print_table(rows_, std::string(rows_.front().size(), '>')); }

    /// For one band.
    void add_range() {
        const double step = finest_step(clusters_, 0);
        const bool whole = all_whole(clusters_.minima) && all_whole(clusters_.maxima);
        const auto bound = [&](double value) { return whole ? fmt::format("{:.0f}", value) : rounded(value, step); };
        add("range",
            [&](std::size_t zone) { return bound(clusters_.minima[zone]) + " to " + bound(clusters_.maxima[zone]); });
    }

    void add_centre(const std::string& heading, std::size_t band) {
        const double step = finest_step(clusters_, band);
        add(heading, [&](std::size_t zone) { return rounded(clusters_.centres[zone * clusters_.bands + band], step); });
    }

    void add_spread(std::size_t band) {
        const double step = finest_step(clusters_, band);
        const ZoneTable& statistics = *report_.statistics;
        add(report_.band_names[band], [&](std::size_t zone) {
            const std::size_t index = zone * statistics.bands + band;
            return statistics.counts[zone] == 0
                       ? "-"
                       : rounded(statistics.means[index], step) + " ± " + rounded(statistics.deviations[index], step);
        });
    }

    void add_cells() {
        add("cells", [&](std::size_t zone) { return std::to_string(report_.counts()[zone]); });
    }

    void add_share() {
        const std::uint64_t total = report_.mapped();
        add("share", [&](std::size_t zone) { return share_text(report_.counts()[zone], total); });
    }

    void add_area() {
        const Areas& areas = report_.areas;
        const double step = area_step(areas);
        add(areas.in_hectares ? "area (ha)" : "area (map units)",
            [&](std::size_t zone) { return rounded(areas.values[zone], step); });
    }

private:
    void add(const std::string& heading, const std::function<std::string(std::size_t)>& field_of) {
        rows_.front().push_back(heading);
        for (std::size_t zone = 0; zone + 1 < rows_.size(); ++zone) {
            rows_[zone + 1].push_back(field_of(zone));
        }
    }

    const Report& report_;
    const KMeansResult& clusters_;
    std::vector<Row> rows_;
};

void print_comparison(const Fit& fit) {
    std::vector<Row> rows{{"k", "variance explained", "Calinski-Harabasz", ""}};
    for (const KMeansResult& one : fit.compared) {
        rows.push_back({std::to_string(one.counts.size()), fmt::format("{:.1f}%", 100 * one.explained),
                        std::isnan(one.calinski_harabasz) ? "-" : fmt::format("{:.1f}", one.calinski_harabasz),
                        one.handle == fit.clusters.handle ? "suggested" : ""});
    }
    print_table(rows, ">>><");
    print("\n");
}

void print_zones(const Report& report) {
    const std::size_t bands = std::min(report.band_names.size(), most_bands_in_table);
    ZoneRows zones(report);
    if (bands == 1) {
        zones.add_range();
    }
    for (std::size_t band = 0; band < bands; ++band) {
        zones.add_centre(bands == 1 ? "centre" : report.band_names[band], band);
    }
    zones.add_cells();
    zones.add_share();
    if (!report.areas.values.empty()) {
        zones.add_area();
    }
    zones.print();
    if (report.statistics) {
        ZoneRows spreads(report);
        for (std::size_t band = 0; band < bands; ++band) {
            spreads.add_spread(band);
        }
        print("\nMean ± standard deviation:\n");
        spreads.print();
    }
    if (bands < report.band_names.size()) {
        print(fmt::format("\nThese are the first {} of {} bands. --json has them all.\n", bands,
                          report.band_names.size()));
    }
}

std::string method_text(const KMeansResult& result) {
    return result.method == KMeansMethod::optimal
               ? "the optimum"
               : fmt::format("Lloyd's algorithm, {} after {}", result.converged ? "converged" : "stopped",
                             counted(result.iterations, "iteration"));
}

}  // namespace

std::uint64_t Report::mapped() const {
    return std::reduce(counts().begin(), counts().end());
}

std::vector<Row> Report::legend() const {
    constexpr std::size_t longest_heading = 16;
    ZoneRows zones(*this);
    if (band_names.size() == 1) {
        zones.add_range();
    } else if (band_names.size() <= most_bands_in_legend) {
        for (std::size_t band = 0; band < band_names.size(); ++band) {
            const std::string& name = band_names[band];
            zones.add_centre(can_draw(name) && name.size() <= longest_heading ? name : fmt::format("band {}", band + 1),
                             band);
        }
    }
    zones.add_share();
    if (areas.in_hectares) {
        zones.add_area();
    }
    return zones.rows();
}

std::string Report::summary() const {
    const std::string area = areas.in_hectares ? ", " + rounded(total_of(areas), area_step(areas)) + " ha" : "";
    return counted(counts().size(), "zone") + ", " + counted(mapped(), "cell") + area;
}

void Report::print_as_text() const {
    if (!fit.compared.empty()) {
        print_comparison(fit);
    }
    print_zones(*this);
    const KMeansResult& result = fit.clusters;
    std::string text = fmt::format("\n{}; {} with no data.\n", summary(), counted(cells - mapped(), "cell"));
    if (!areas.values.empty() && !areas.in_hectares) {
        text += "The raster has no CRS that gives its units, so areas are in those units, squared.\n";
    }
    if (changed) {
        text += fmt::format("Simplifying moved {} ({}) to another zone.\n", counted(*changed, "cell"),
                            share_text(*changed, mapped()));
    }
    if (fit.is_from_model) {
        text += "The centres are the model's.\n";
    } else {
        if (result.trimmed != 0) {
            text += fmt::format("Trimming left {} out of the fit; each has its nearest zone.\n",
                                counted(result.trimmed, "cell"));
        }
        text += fmt::format("Inertia {:.9g}: {}.\n", result.inertia, method_text(result));
    }
    const Placement& placement = result.placement;
    print(text + fmt::format("Ran on {} ({}): {}\n", placement.device, units_text(placement.device, placement.units),
                             sentence(placement.reason)));
}

std::string title_of(const KMeansArguments& arguments) {
    constexpr std::size_t longest_title = 64;
    std::string title;
    for (const std::string& input : arguments.inputs) {
        title += (title.empty() ? "" : ", ") + Path(input).filename().string();
    }
    if (!arguments.bands.empty()) {
        title += fmt::format(", band{} {}", arguments.bands.size() == 1 ? "" : "s", fmt::join(arguments.bands, ", "));
    }
    title = title.size() > longest_title ? title.substr(0, longest_title) + "..." : title;
    return can_draw(title) ? title : "Zones";
}

}  // namespace heddle::cli
