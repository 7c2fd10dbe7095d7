#include "algorithms/kmeans/model.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "algorithms/cells/bands.cuh"
#include "core/error.hpp"
#include "core/json.hpp"
#include "core/saving.hpp"

namespace heddle::algorithms::kmeans {
namespace {

using core::is_text;
using core::Json;
using core::object_of;

constexpr const char* model_format = "heddle model";
constexpr std::uint64_t model_version = 1;
/// Of the clusters times the bands. A model that is written can always be read.
constexpr std::uint64_t most_model_values = std::uint64_t{1} << 24;
/// Each of those has three numbers, on lines of up to 34 characters.
constexpr std::uint64_t most_model_bytes = 128 * most_model_values;

/// JSON has no numbers for these.
Json figure_of(double value) {
    if (std::isinf(value)) {
        return "infinite";
    }
    return std::isnan(value) ? Json() : Json(value);
}

[[noreturn]] void refuse_model(std::string_view cause) {
    core::fail(HEDDLE_ERROR_ARGUMENT, "Cannot read the model: {} Save it again from a fit.", cause);
}

class ModelReader {
public:
    explicit ModelReader(const Json& object) : object_(object) {}

    template <class Suits>
    const Json& field(const char* name, std::string_view expected, const Suits& suits) const {
        if (!object_.contains(name) || !suits(object_[name])) {
            refuse_model(fmt::format(R"("{}" must be {}.)", name, expected));
        }
        return object_[name];
    }

    std::uint64_t count(const char* name, std::uint64_t most = UINT64_MAX) const {
        return field(name, "a count", [&](const Json& json) { return json.is_number_unsigned() && json <= most; });
    }

    double figure(const char* name) const {
        const Json& json = field(
            name, "a number", [](const Json& it) { return it.is_number() || it.is_null() || is_text(it, "infinite"); });
        if (json.is_string()) {
            return std::numeric_limits<double>::infinity();
        }
        return json.is_null() ? not_a_number() : json.get<double>();
    }

    const Json& list(const char* name, std::size_t most) const {
        return field(name, fmt::format("a list of 1 to {}", most),
                     [&](const Json& json) { return json.is_array() && !json.empty() && json.size() <= most; });
    }

    void append_row(const char* name, std::size_t bands, std::vector<double>& values) const {
        const auto is_row = [&](const Json& json) {
            return json.is_array() && json.size() == bands && std::ranges::all_of(json, &Json::is_number);
        };
        for (const Json& value : field(name, fmt::format("{} numbers, one for each band", bands), is_row)) {
            values.push_back(value);
        }
    }

private:
    const Json& object_;
};

Json parsed(std::string_view model) {
    try {
        return core::parse_stored_json(model, HEDDLE_ERROR_ARGUMENT);
    } catch (const core::Error& error) {
        refuse_model(error.what());
    }
}

}  // namespace

std::string model_of(const Clusters& clusters) {
    if (clusters.centres.size() > most_model_values) {
        core::fail(
            HEDDLE_ERROR_UNSUPPORTED,
            "A model holds centres of at most {} values in all, but these have {}. Store the centres as an array.",
            most_model_values, clusters.centres.size());
    }
    Json bands = Json::array();
    for (std::uint32_t band = 0; band < clusters.bands; ++band) {
        bands.push_back(object_of({{"name", clusters.band_names[band]}, {"factor", clusters.factors[band]}}));
    }
    Json rows = Json::array();
    for (std::size_t cluster = 0; cluster < clusters.count(); ++cluster) {
        const auto row_of = [&](const std::vector<double>& values) {
            const auto row = std::span(values).subspan(cluster * clusters.bands, clusters.bands);
            return std::vector(row.begin(), row.end());
        };
        rows.push_back(object_of({{"centre", row_of(clusters.centres)},
                                  {"minima", row_of(clusters.minima)},
                                  {"maxima", row_of(clusters.maxima)},
                                  {"count", clusters.counts[cluster]}}));
    }
    const Json model = object_of({
        {"format", model_format},
        {"version", model_version},
        {"bands", bands},
        {"clusters", rows},
        {"method", clusters.method == HEDDLE_KMEANS_OPTIMAL ? "optimal" : "lloyd"},
        {"iterations", clusters.iterations},
        {"converged", clusters.converged},
        {"trimmed", clusters.trimmed},
        {"inertia", figure_of(clusters.inertia)},
        {"explained", figure_of(clusters.explained)},
        {"calinski_harabasz", figure_of(clusters.calinski_harabasz)},
        {"outlier_cluster", clusters.outlier_cluster < 0 ? Json() : Json(clusters.outlier_cluster)},
    });
    return model.dump(2) + '\n';
}

Clusters clusters_in(std::string_view model) {
    const Json json = parsed(model);
    const ModelReader reader(json);
    reader.field("format", fmt::format("\"{}\"", model_format),
                 [](const Json& it) { return is_text(it, model_format); });
    reader.field("version", "1 or more", [](const Json& it) { return it.is_number() && it > 0; });
    if (const std::uint64_t version = reader.count("version"); version != model_version) {
        core::fail(HEDDLE_ERROR_UNSUPPORTED,
                   "Cannot read the model: it has version {}, and Heddle {} reads version {}. Use a newer Heddle.",
                   version, heddle_version(), model_version);
    }
    Clusters clusters{.factors = {}};
    for (const Json& band : reader.list("bands", HEDDLE_KMEANS_MAX_BANDS)) {
        const ModelReader fields(band);
        clusters.band_names.push_back(fields.field("name", "text", std::mem_fn(&Json::is_string)));
        clusters.factors.push_back(
            fields.field("factor", "above 0", [](const Json& it) { return it.is_number() && it > 0; }));
    }
    clusters.bands = static_cast<std::uint32_t>(clusters.factors.size());
    for (const Json& cluster : reader.list("clusters", HEDDLE_KMEANS_MAX_CLUSTERS)) {
        const ModelReader fields(cluster);
        fields.append_row("centre", clusters.bands, clusters.centres);
        fields.append_row("minima", clusters.bands, clusters.minima);
        fields.append_row("maxima", clusters.bands, clusters.maxima);
        clusters.valid += clusters.counts.emplace_back(fields.count("count"));
    }
    const Json& method = reader.field("method", "optimal or lloyd",
                                      [](const Json& it) { return is_text(it, "optimal") || is_text(it, "lloyd"); });
    clusters.method = is_text(method, "optimal") ? HEDDLE_KMEANS_OPTIMAL : HEDDLE_KMEANS_LLOYD;
    clusters.iterations = static_cast<std::uint32_t>(reader.count("iterations", UINT32_MAX));
    clusters.converged = reader.field("converged", "true or false", std::mem_fn(&Json::is_boolean));
    clusters.trimmed = reader.count("trimmed");
    clusters.inertia = reader.figure("inertia");
    clusters.explained = reader.figure("explained");
    clusters.calinski_harabasz = reader.figure("calinski_harabasz");
    if (!json.value("outlier_cluster", Json()).is_null()) {
        clusters.outlier_cluster = static_cast<std::int32_t>(reader.count("outlier_cluster", clusters.count() - 1));
    }
    return clusters;
}

Clusters load_model(const std::filesystem::path& path) {
    const std::string model = core::load_file("model", path, most_model_bytes);
    try {
        return clusters_in(model);
    } catch (const core::Error& error) {
        core::fail(error.status(), "{}: {}", path.string(), error.what());
    }
}

}  // namespace heddle::algorithms::kmeans
