#include "algorithms/kmeans/kmeans.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "algorithms/cells/candidates.hpp"
#include "algorithms/kmeans/exact.hpp"
#include "algorithms/kmeans/lloyd.hpp"
#include "algorithms/kmeans/optimal/optimal.hpp"
#include "algorithms/kmeans/options.hpp"
#include "core/error.hpp"
#include "core/float_mode.hpp"
#include "core/notice.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// The optimum's figures are fitted to an H200 and its host. Lloyd's are estimates.
tuning::Cost cost_of(const Cells& cells, const Options& options) {
    const auto count = static_cast<double>(cells.values.count);
    const double per_cell = options.method == HEDDLE_KMEANS_OPTIMAL ? 12e-9 : 40e-9;
    const double passes = options.method == HEDDLE_KMEANS_OPTIMAL ? 1 : 60;
    return {.cpu_seconds = count * per_cell, .gpu_seconds = passes * (80e-6 + (count * 1e-11))};
}

[[noreturn]] void fail_for_no_data(const Cells& cells) {
    if (cells.values.count == 0) {
        core::fail(HEDDLE_ERROR_NO_DATA, "kmeans needs at least one valid cell, but got no cells at all.");
    }
    core::fail(HEDDLE_ERROR_NO_DATA,
               "kmeans needs at least one valid cell, but all {} are no-data, masked or not finite. Check the no-data "
               "value and the mask.",
               cells.values.count);
}

/// What Lloyd's centres add to the inertia, if it stopped before they were their clusters' means.
double excess_inertia(const Histogram& histogram, const LloydResult& result, double scale) {
    const std::vector<double> means = means_of(histogram, result.cuts);
    double excess = 0;
    for (std::size_t cluster = 0; cluster < means.size(); ++cluster) {
        const double distance = (means[cluster] - result.centres[cluster]) * scale;
        excess += static_cast<double>(result.cuts[cluster + 1] - result.cuts[cluster]) * distance * distance;
    }
    return excess;
}

/// Fills in all that the method decides, with the centres still in stored units.
Cuts solve(Histogram& histogram, const Options& options, core::Progress& progress, Clusters& clusters) {
    if (clusters.method == HEDDLE_KMEANS_OPTIMAL) {
        Cuts cuts = optimal_cuts(histogram, options, progress);
        clusters.centres = means_of(histogram, cuts);
        clusters.inertia = inertia_of(histogram, cuts, options.scale);
        clusters.iterations = histogram.passes_taken();
        return cuts;
    }
    LloydResult result = lloyd(histogram, options, progress);
    clusters.centres = result.centres;
    clusters.inertia =
        inertia_of(histogram, result.cuts, options.scale) + excess_inertia(histogram, result, options.scale);
    clusters.iterations = result.iterations;
    clusters.converged = result.converged;
    return std::move(result.cuts);
}

/// Adds the clusters' sizes and ranges, and puts them in the data's units and order.
void describe(const Histogram& histogram, const Cuts& cuts, const Options& options, Clusters& clusters) {
    const auto in_units = [&](double stored) { return (stored * options.scale) + options.offset; };
    clusters.valid = histogram.valid();
    for (std::size_t cluster = 0; cluster < clusters.centres.size(); ++cluster) {
        const KeyRange keys = histogram.keys_between(cuts[cluster], cuts[cluster + 1]);
        clusters.centres[cluster] = in_units(clusters.centres[cluster]);
        clusters.minima.push_back(in_units(histogram.scale().value(keys.low)));
        clusters.maxima.push_back(in_units(histogram.scale().value(keys.high)));
        clusters.counts.push_back(cuts[cluster + 1] - cuts[cluster]);
    }
    if (options.is_reversed()) {
        std::swap(clusters.minima, clusters.maxima);
        for (std::vector<double>* column : {&clusters.centres, &clusters.minima, &clusters.maxima}) {
            std::ranges::reverse(*column);
        }
        std::ranges::reverse(clusters.counts);
    }
}

Labelling labelling_of(const Histogram& histogram, const Cuts& cuts, const Options& options) {
    Labelling labelling{
        .thresholds = {}, .count = static_cast<std::uint32_t>(cuts.size() - 2), .reversed = options.is_reversed()};
    std::ranges::fill(labelling.thresholds, UINT64_MAX);
    for (std::uint32_t cluster = 0; cluster < labelling.count; ++cluster) {
        labelling.thresholds[cluster] = histogram.keys_between(cuts[cluster], cuts[cluster + 1]).high;
    }
    return labelling;
}

Clusters run_on(core::Queue& queue, Passes& passes, const Cells& cells, const Options& options,
                core::Progress& progress) {
    if (!is_cpu(queue) && cells.values.buffer == nullptr) {
        progress.begin("copying the values to the GPU");
    }
    const ResidentCells resident = ResidentCells::of(queue, cells, validity_of(cells), &progress);
    const Resident labels = options.labels ? Resident::output(queue, *options.labels) : Resident();

    const std::uint32_t bins =
        options.method == HEDDLE_KMEANS_OPTIMAL ? bins_for_optimum(options.k) : bins_for_lloyd(queue, options.k);
    progress.begin("counting the values");
    Histogram histogram(queue, passes, resident,
                        static_cast<std::uint32_t>(std::min<std::uint64_t>(bins, resident.count)));
    if (histogram.valid() == 0) {
        fail_for_no_data(cells);
    }
    Clusters clusters;
    clusters.method = options.method;
    const Cuts cuts = solve(histogram, options, progress, clusters);
    describe(histogram, cuts, options, clusters);
    if (options.labels) {
        progress.begin("labelling the cells");
        passes.label(resident, labelling_of(histogram, cuts, options), labels, options.labels->element.type);
        labels.finish_output(queue, *options.labels, &progress);
    }
    return clusters;
}

}  // namespace

Clusters kmeans(core::Queue* queue, const Cells& cells, const Options& options, core::Progress& progress) {
    const core::StandardFloatMode float_mode;
    check(cells, "kmeans");
    Options checked = options;
    checked.method = check_options(cells, options);
    if (cells.values.count == 0) {
        fail_for_no_data(cells);
    }

    Clusters clusters;
    const tuning::Task task{"kmeans", cells.values.count};
    const auto job = [&](core::Queue& chosen) {
        return run_chosen(task, chosen, [&](cpu::SimdLevel level) {
            const auto passes =
                is_cpu(chosen) ? passes_on_cpu(chosen, level, progress) : passes_on_gpu(chosen, cells.type(), progress);
            clusters = run_on(chosen, *passes, cells, checked, progress);
        });
    };
    const core::Array mask = cells.mask.value_or(core::Array{});
    const core::Array labels = options.labels.value_or(core::Array{});
    const tuning::Placement placement =
        tuning::run_placed(task, queue, {&cells.values, &mask, &labels}, cost_of(cells, checked), std::cref(job));
    clusters.placement = placement;
    if (const std::size_t found = clusters.centres.size(); found < options.k) {
        core::notice(
            fmt::format("kmeans was asked for {0} clusters and gives {1}: the cells have only {1} distinct {2}.",
                        options.k, found, found == 1 ? "value" : "values"));
    }
    return clusters;
}

}  // namespace heddle::algorithms::kmeans
