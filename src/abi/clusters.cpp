#include "abi/clusters.hpp"

#include <memory>

#include "abi/placement.hpp"
#include "abi/stacks.hpp"
#include "algorithms/kmeans/kmeans.hpp"
#include "algorithms/kmeans/model.hpp"
#include "algorithms/kmeans/single_pass.hpp"
#include "core/saving.hpp"

namespace heddle::abi {
namespace {

std::vector<std::string> names_in(const char* const* given, std::uint64_t count, std::string_view what) {
    std::vector<std::string> names;
    for (const char* name : required_span(given, count, what)) {
        names.emplace_back(&required(name, "A band's name"));
    }
    return names;
}

algorithms::kmeans::Options options_in(const heddle_kmeans_options& options) {
    if (options.initial_centre_count == 0 && options.initial_centres != nullptr) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "heddle_kmeans: options->initial_centres is set, but its count is 0.");
    }
    return {.k = options.k,
            .method = options.method,
            .labels = read_optional(options.labels, "The labels"),
            .initial_centres = required_span(options.initial_centres, options.initial_centre_count,
                                             "heddle_kmeans: options->initial_centres"),
            .precision = options.precision,
            .max_iterations = options.max_iterations,
            .start = options.start,
            .seed = options.seed,
            .restarts = options.restarts,
            .standardize = options.standardize != 0,
            .trim = options.trim,
            .memory_bytes = options.memory_bytes,
            .band_names = names_in(options.band_names, options.band_name_count, "heddle_kmeans: options->band_names")};
}

}  // namespace

void fit(heddle_queue* queue, const algorithms::kmeans::Source& source, const heddle_kmeans_options& options,
         heddle_clusters*& clusters, heddle_placement* placement) {
    const PlacementOutput output(placement);
    core::Progress progress(options.progress, options.progress_user);
    auto result = std::make_unique<heddle_clusters>(
        algorithms::kmeans::kmeans(queue_or_auto(queue), source, options_in(options), progress));
    output.write(result->clusters.placement);
    clusters = result.release();
}

heddle_kmeans_options read_options_for_layers(const heddle_kmeans_options* options, std::string_view name) {
    const heddle_kmeans_options given = read_sized(&required(options, name), name);
    if ((given.scale != 0 && given.scale != 1) || given.offset != 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "A stack's scale and offset belong in its layers, not in the options.");
    }
    return given;
}

}  // namespace heddle::abi

namespace kmeans = heddle::algorithms::kmeans;
using heddle::abi::guarded;
using heddle::abi::required;

heddle_status heddle_kmeans(heddle_queue* queue, const heddle_cells* cells, const heddle_kmeans_options* options,
                            heddle_clusters** clusters, heddle_placement* placement) {
    return guarded([&] {
        required(clusters, "heddle_kmeans: clusters");
        const heddle_kmeans_options given =
            heddle::abi::read_sized(&required(options, "heddle_kmeans: options"), "heddle_kmeans: options");
        const heddle::algorithms::Stack stack{{{.cells = heddle::abi::read_cells(cells, "heddle_kmeans: cells"),
                                                .scale = given.scale == 0 ? 1 : given.scale,
                                                .offset = given.offset}}};
        heddle::abi::fit(queue, {stack, stack.count()}, given, *clusters, placement);
    });
}

heddle_status heddle_kmeans_stack(heddle_queue* queue, const heddle_stack* stack, const heddle_kmeans_options* options,
                                  heddle_clusters** clusters, heddle_placement* placement) {
    return guarded([&] {
        required(clusters, "heddle_kmeans_stack: clusters");
        const heddle::algorithms::Stack cells = heddle::abi::read_stack(stack, "heddle_kmeans_stack: stack");
        heddle::abi::fit(queue, {cells, cells.layers.empty() ? 0 : cells.count()},
                         heddle::abi::read_options_for_layers(options, "heddle_kmeans_stack: options"), *clusters,
                         placement);
    });
}

heddle_status heddle_clusters_get_info(const heddle_clusters* clusters, heddle_clusters_info* info) {
    return guarded([&] {
        const kmeans::Clusters& found = required(clusters, "heddle_clusters_get_info: clusters").clusters;
        heddle::abi::write_sized(info,
                                 {.size = 0,
                                  .count = found.count(),
                                  .bands = found.bands,
                                  .centres = found.centres.data(),
                                  .minima = found.minima.data(),
                                  .maxima = found.maxima.data(),
                                  .counts = found.counts.data(),
                                  .valid = found.valid,
                                  .inertia = found.inertia,
                                  .method = found.method,
                                  .iterations = found.iterations,
                                  .converged = found.converged ? 1 : 0,
                                  .outlier_cluster = found.outlier_cluster,
                                  .trimmed = found.trimmed,
                                  .explained = found.explained,
                                  .calinski_harabasz = found.calinski_harabasz,
                                  .factors = found.factors.data(),
                                  .band_names = clusters->band_names.data()},
                                 "heddle_clusters_get_info: info");
    });
}

heddle_status heddle_clusters_predict(heddle_queue* queue, const heddle_clusters* clusters, const heddle_stack* stack,
                                      const heddle_array* labels, heddle_placement* placement) {
    return guarded([&] {
        const heddle::abi::PlacementOutput output(placement);
        output.write(kmeans::predict(
            heddle::abi::queue_or_auto(queue), required(clusters, "heddle_clusters_predict: clusters").clusters,
            heddle::abi::read_stack(stack, "heddle_clusters_predict: stack"),
            heddle::abi::read_array(required(labels, "heddle_clusters_predict: labels"), "The labels")));
    });
}

heddle_status heddle_clusters_check_bands(const heddle_clusters* clusters, const char* const* names, uint64_t count) {
    return guarded([&] {
        kmeans::check_bands(required(clusters, "heddle_clusters_check_bands: clusters").clusters,
                            heddle::abi::names_in(names, count, "heddle_clusters_check_bands: names"));
    });
}

heddle_status heddle_clusters_to_json(const heddle_clusters* clusters, heddle_text** json) {
    return guarded([&] {
        heddle_text*& text = required(json, "heddle_clusters_to_json: json");
        text = new heddle_text{kmeans::model_of(required(clusters, "heddle_clusters_to_json: clusters").clusters)};
    });
}

heddle_status heddle_clusters_save(const heddle_clusters* clusters, const char* path) {
    return guarded([&] {
        heddle::core::save_file("model", &required(path, "heddle_clusters_save: path"),
                                kmeans::model_of(required(clusters, "heddle_clusters_save: clusters").clusters));
    });
}

heddle_status heddle_clusters_load(const char* path, heddle_clusters** clusters) {
    return guarded([&] {
        required(clusters, "heddle_clusters_load: clusters");
        *clusters = new heddle_clusters(kmeans::load_model(&required(path, "heddle_clusters_load: path")));
    });
}

heddle_status heddle_clusters_from_json(const char* json, heddle_clusters** clusters) {
    return guarded([&] {
        required(clusters, "heddle_clusters_from_json: clusters");
        *clusters = new heddle_clusters(kmeans::clusters_in(&required(json, "heddle_clusters_from_json: json")));
    });
}

heddle_status heddle_clusters_suggest(const heddle_clusters* const* fits, uint64_t count, uint64_t* index) {
    return guarded([&] {
        std::vector<const kmeans::Clusters*> all;
        for (const heddle_clusters* fit : heddle::abi::required_span(fits, count, "heddle_clusters_suggest: fits")) {
            all.push_back(&required(fit, "heddle_clusters_suggest: a fit").clusters);
        }
        required(index, "heddle_clusters_suggest: index") = kmeans::suggest(all);
    });
}

void heddle_clusters_release(heddle_clusters* clusters) {
    delete clusters;
}
