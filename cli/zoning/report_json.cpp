#include "support/json.hpp"
#include "zoning/report.hpp"

namespace heddle::cli {
namespace {

Json in_rows(const std::vector<double>& values, std::size_t width) {
    Json rows = Json::array();
    for (const double* row = values.data(); row != values.data() + values.size(); row += width) {
        rows.emplace_back(std::vector(row, row + width));
    }
    return rows;
}

Json ranges_of(const KMeansResult& clusters) {
    std::vector<double> bounds;
    for (std::size_t index = 0; index < clusters.minima.size(); ++index) {
        bounds.insert(bounds.end(), {clusters.minima[index], clusters.maxima[index]});
    }
    return in_rows(bounds, std::size_t{2} * clusters.bands);
}

Json quality_of(const KMeansResult& clusters) {
    return {{"inertia", clusters.inertia},
            {"explained", clusters.explained},
            {"calinski_harabasz", clusters.calinski_harabasz},
            {"iterations", clusters.iterations},
            {"converged", clusters.converged}};
}

}  // namespace

void Report::print_as_json() const {
    const KMeansResult& clusters = fit.clusters;
    const bool has_areas = !areas.values.empty();
    Json json{
        {"device", clusters.placement.device},
        {"reason", clusters.placement.reason},
        {"units", clusters.placement.units},
        {"candidate", clusters.placement.candidate},
        {"method", fit.is_from_model                          ? "model"
                   : clusters.method == KMeansMethod::optimal ? "optimal"
                                                              : "lloyd"},
        {"bands", band_names},
        {"cells", cells},
        {"valid", fit.is_from_model ? mapped() : clusters.valid},
        {"trimmed", fit.is_from_model ? 0 : clusters.trimmed},
        {"centres", in_rows(clusters.centres, clusters.bands)},
        {"ranges", ranges_of(clusters)},
        {"counts", fit.is_from_model ? counts() : clusters.counts},
        {"map_counts", counts()},
        {"changed", changed.value_or(0)},
        {"areas", has_areas ? Json(areas.values) : Json()},
        {"area_unit", has_areas ? Json(areas.in_hectares ? "ha" : "map units squared") : Json()},
        {"means", statistics ? in_rows(statistics->means, clusters.bands) : Json()},
        {"deviations", statistics ? in_rows(statistics->deviations, clusters.bands) : Json()},
    };
    const Json quality = quality_of(clusters);
    for (const auto& item : quality.items()) {
        json[item.key()] = fit.is_from_model ? Json() : item.value();  // A model's are those of other cells.
    }
    for (const KMeansResult& one : fit.compared) {
        json["suggested_k"] = clusters.counts.size();
        json["fits"].emplace_back(Json{{"k", one.counts.size()}}).update(quality_of(one));
    }
    print_json(json);
}

}  // namespace heddle::cli
