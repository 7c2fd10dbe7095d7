#include "zoning/doubts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace heddle::cli {
namespace {

/// Values that files use for no-data, at times without declaring them.
bool looks_like_nodata(double stored) {
    constexpr std::array usual{-999.0, -9999.0, -99999.0, -32767.0, -32768.0, 65535.0, -2147483648.0};
    return std::abs(stored) > 1e36 || std::ranges::find(usual, stored) != usual.end();
}

/// `index` is that of a zone's band.
std::optional<double> likely_nodata(const Report& report, std::size_t index) {
    const double least = report.fit.clusters.minima[index];
    const double greatest = report.fit.clusters.maxima[index];
    if (!report.fit.is_from_model && least == greatest && looks_like_nodata(least)) {
        return least;
    }
    if (const auto& map = report.statistics) {
        // Cells that were trimmed, or that meet a model, get no zone of their own.
        for (const double end : {map->minima[index], map->maxima[index]}) {
            if (looks_like_nodata(end) && (end < least || end > greatest)) {
                return end;
            }
        }
    }
    return std::nullopt;
}

/// Gives whether there was a cause.
bool warn_of_undeclared_nodata(const Report& report, const Cells& like) {
    const std::size_t bands = report.band_names.size();
    std::size_t band = 0;
    for (const HostLayer& layer : like.layers) {
        for (const std::size_t end = band + layer.bands; band < end; ++band) {
            for (std::size_t zone = 0; zone < report.counts().size() && layer.scale == 1 && layer.offset == 0; ++zone) {
                const std::size_t index = zone * bands + band;
                if (const std::optional<double> value = likely_nodata(report, index)) {
                    say(fmt::format("Zone {0} holds {1}{2}{3}. If that marks no-data, add: --nodata {2}", zone + 1,
                                    value == report.fit.clusters.minima[index] ? "only " : "cells of ", *value,
                                    bands == 1 ? "" : " in " + report.band_names[band]));
                    return true;
                }
            }
        }
    }
    return false;
}

/// Every cell has a nearest centre, so the wrong layer or unit would give a map like any other.
void warn_of_cells_unlike_the_model(const Report& report, const ZoneTable& map) {
    const KMeansResult& model = report.fit.clusters;
    for (std::size_t band = 0; band < model.bands; ++band) {
        double least = model.minima[band];
        double greatest = model.maxima[band];
        double mean = 0;
        for (std::size_t zone = 0; zone < map.counts.size(); ++zone) {
            const std::size_t index = zone * model.bands + band;
            least = std::min(least, model.minima[index]);
            greatest = std::max(greatest, model.maxima[index]);
            mean += map.counts[zone] == 0 ? 0 : map.means[index] * static_cast<double>(map.counts[zone]);
        }
        mean /= static_cast<double>(report.mapped());
        if (least < greatest && (mean < least || mean > greatest)) {
            say(
                fmt::format("{} averages {:.6g}, but the model's {} ran from {:.6g} to {:.6g}. Check the layers' order "
                            "and units.",
                            report.band_names[band], mean, model.band_names[band], least, greatest));
            return;
        }
    }
}

void warn_of_emptied_zones(const Report& report) {
    if (const auto emptied = static_cast<std::size_t>(std::ranges::count(report.counts(), 0U)); emptied != 0) {
        say(fmt::format("The map has only {} of the {}. To keep more, lower --smooth or --min-patch.",
                        report.counts().size() - emptied, counted(report.counts().size(), "zone")));
    }
}

}  // namespace

void warn_of_doubts(const Report& report, const KMeansArguments& arguments, const Cells& like) {
    const KMeansResult& clusters = report.fit.clusters;
    const bool has_nodata = warn_of_undeclared_nodata(report, like);
    if (report.fit.is_from_model) {
        if (!has_nodata && report.statistics) {
            warn_of_cells_unlike_the_model(report, *report.statistics);
        }
        return;
    }
    if (!clusters.converged) {
        say(fmt::format("Lloyd's algorithm did not converge by iteration {}. Raise --max-iterations{}.",
                        clusters.iterations,
                        clusters.bands == 1 ? ", or leave out Lloyd's options to get the optimum" : ""));
    }
    if (const auto zone = clusters.outlier_cluster; zone && !has_nodata && arguments.trim == 0) {
        say(fmt::format("Zone {} has only {}, far from the rest. To leave outliers out of the fit, add: --trim 5",
                        *zone + 1, counted(clusters.counts[*zone], "cell")));
    }
    if (arguments.simplifies()) {
        warn_of_emptied_zones(report);
    }
}

}  // namespace heddle::cli
