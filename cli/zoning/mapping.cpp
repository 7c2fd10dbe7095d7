#include "zoning/mapping.hpp"

#include <algorithm>

#include "support/failure.hpp"
#include "zoning/map_files.hpp"

namespace heddle::cli {
namespace {

/// Labels count from 0, and that of no-data wraps round to zone 0.
void number_from_one(const HostArray& labels) {
    with_zones(labels, [](auto cells) {
        for (auto& label : cells) {
            ++label;
        }
    });
}

void predict(Fit& fit, const Cells& cells, const HostArray& labels, const Queue& queue) {
    const Placement placement = fit.clusters.predict(cells.stack(), labels.view(), queue);
    if (fit.is_from_model) {
        fit.clusters.placement = placement;
    }
}

}  // namespace

Mapping::Mapping(const KMeansArguments& arguments, Source& source)
    : arguments_(arguments),
      source_(source),
      geometry_(source.grid() == nullptr ? heddle_raster_geometry{} : source.grid()->geometry()),
      least_patch_(arguments.least_hectares == 0 ? arguments.least_patch
                                                 : cells_covering(arguments.least_hectares, geometry_)),
      measures_(arguments.statistics || source.band_names().size() > 1 || arguments.simplifies() ||
                arguments.polygons || arguments.trim != 0 || arguments.weights || arguments.model ||
                cell_areas_vary(geometry_)) {}

void Mapping::label_all(Fit& fit, const Queue& queue) const {
    fit.labels = HostArray::zeros(label_type(fit.clusters.counts.size()), source_.shape());
    source_.for_each_piece(
        [&](Span span, const Cells& cells) { predict(fit, cells, fit.labels.part(span.first, span.count), queue); });
}

Report Mapping::make(Fit fit, const Queue& queue, Outputs& outputs) const {
    Report report{.fit = std::move(fit), .band_names = source_.band_names(), .cells = source_.cell_count()};
    const HostArray& whole = report.fit.labels;
    const auto zone_count = static_cast<std::uint32_t>(report.fit.clusters.counts.size());
    if (whole.type == HEDDLE_TYPE_NONE && (arguments_.simplifies() || arguments_.polygons)) {
        label_all(report.fit, queue);
    }
    if (arguments_.simplifies()) {
        report.changed = simplify(whole.view(), {source_.width(), arguments_.smoothing, least_patch_, tell_progress});
    }

    MapFiles files(outputs, arguments_, source_, geometry_, zone_count);
    std::optional<ZoneStatistics> statistics;
    if (measures_) {
        statistics.emplace(zone_count, report.fit.clusters.bands);
    }
    const auto take = [&](Span span, const Cells& cells) {
        show_progress("mapping", static_cast<double>(span.first) / static_cast<double>(report.cells));
        HostArray labels = whole.part(span.first, span.count);
        if (whole.type == HEDDLE_TYPE_NONE) {
            labels = HostArray::zeros(label_type(zone_count), {span.count});
            predict(report.fit, cells, labels, queue);
        }
        if (statistics) {
            const std::vector<double> areas = cell_areas(geometry_, source_.shape(), span);
            statistics->add(cells.stack(), labels.view(), areas.empty() ? Array() : Array(areas));
        }
        number_from_one(labels);
        files.add(labels);
    };
    if (needs_labels()) {
        source_.for_each_piece(take);
    }

    if (statistics) {
        report.statistics = statistics->table();
    }
    if (report.mapped() == 0) {
        fail("No cell is valid in every band, so there is nothing to zone. Check the no-data values and the masks.");
    }
    report.areas =
        zone_areas(geometry_, report.counts(), statistics ? report.statistics->areas : std::vector<double>{});
    files.finish(report, whole);
    return report;
}

}  // namespace heddle::cli
