#include <heddle/heddle.h>

#include <memory>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "abi/stacks.hpp"
#include "algorithms/kmeans/kmeans.hpp"
#include "algorithms/reductions/reductions.hpp"

struct heddle_clusters {
    heddle::algorithms::kmeans::Clusters clusters;
};

namespace heddle::abi {
namespace {

core::Queue* queue_or_auto(heddle_queue* queue) {
    return queue == nullptr ? nullptr : queue->queue.get();
}

algorithms::kmeans::Options read_options(const heddle_kmeans_options& options) {
    if (options.initial_centre_count != 0) {
        required(options.initial_centres, "heddle_kmeans: options->initial_centres");
    } else if (options.initial_centres != nullptr) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "heddle_kmeans: options->initial_centres is set, but its count is 0.");
    }
    return {.k = options.k,
            .method = options.method,
            .labels = read_optional(options.labels, "The labels"),
            .scale = options.scale == 0 ? 1 : options.scale,
            .offset = options.offset,
            .initial_centres = {options.initial_centres, options.initial_centre_count},
            .precision = options.precision,
            .max_iterations = options.max_iterations};
}

/// Checked before the work, so that a call fails whole or not at all.
class PlacementOutput {
public:
    explicit PlacementOutput(heddle_placement* destination) : destination_(destination) {
        if (destination != nullptr) {
            check_struct_size(destination->size, "placement");
        }
    }

    void write(const tuning::Placement& placement) const {
        if (destination_ != nullptr) {
            write_sized(
                destination_,
                {0, placement.device->info().id.c_str(), placement.reason, placement.candidate, placement.units},
                "placement");
        }
    }

private:
    heddle_placement* destination_;
};

}  // namespace
}  // namespace heddle::abi

using heddle::abi::guarded;
using heddle::abi::required;

heddle_status heddle_dot(heddle_queue* queue, const heddle_array* x, const heddle_array* y, double* result,
                         heddle_placement* placement) {
    return guarded([&] {
        double& value = required(result, "heddle_dot: result");
        const heddle::abi::PlacementOutput output(placement);
        const auto dot = heddle::algorithms::reductions::dot(
            heddle::abi::queue_or_auto(queue), heddle::abi::read_array(required(x, "heddle_dot: x"), "x"),
            heddle::abi::read_array(required(y, "heddle_dot: y"), "y"));
        value = dot.value;
        output.write(dot.placement);
    });
}

heddle_status heddle_reduce(heddle_queue* queue, heddle_reduction reduction, const heddle_cells* cells, double* result,
                            heddle_placement* placement) {
    return guarded([&] {
        double& value = required(result, "heddle_reduce: result");
        const heddle::abi::PlacementOutput output(placement);
        const auto reduced = heddle::algorithms::reductions::reduce(
            heddle::abi::queue_or_auto(queue), reduction, heddle::abi::read_cells(cells, "heddle_reduce: cells"));
        value = reduced.value;
        output.write(reduced.placement);
    });
}

heddle_status heddle_kmeans(heddle_queue* queue, const heddle_cells* cells, const heddle_kmeans_options* options,
                            heddle_clusters** clusters, heddle_placement* placement) {
    return guarded([&] {
        required(clusters, "heddle_kmeans: clusters") = nullptr;
        const heddle::abi::PlacementOutput output(placement);
        const heddle_kmeans_options given =
            heddle::abi::read_sized(&required(options, "heddle_kmeans: options"), "heddle_kmeans: options");
        heddle::core::Progress progress(given.progress, given.progress_user);
        auto result = std::make_unique<heddle_clusters>(heddle::algorithms::kmeans::kmeans(
            heddle::abi::queue_or_auto(queue), heddle::abi::read_cells(cells, "heddle_kmeans: cells"),
            heddle::abi::read_options(given), progress));
        output.write(result->clusters.placement);
        *clusters = result.release();
    });
}

heddle_status heddle_clusters_get_info(const heddle_clusters* clusters, heddle_clusters_info* info) {
    return guarded([&] {
        const auto& found = required(clusters, "heddle_clusters_get_info: clusters").clusters;
        heddle::abi::write_sized(info,
                                 {.size = 0,
                                  .count = static_cast<std::uint32_t>(found.counts.size()),
                                  .bands = 1,
                                  .centres = found.centres.data(),
                                  .minima = found.minima.data(),
                                  .maxima = found.maxima.data(),
                                  .counts = found.counts.data(),
                                  .valid = found.valid,
                                  .inertia = found.inertia,
                                  .method = found.method,
                                  .iterations = found.iterations,
                                  .converged = found.converged ? 1 : 0},
                                 "heddle_clusters_get_info: info");
    });
}

void heddle_clusters_release(heddle_clusters* clusters) {
    delete clusters;
}
