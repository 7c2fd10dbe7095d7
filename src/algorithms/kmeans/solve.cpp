#include "algorithms/kmeans/solve.hpp"

#include <algorithm>
#include <utility>

#include "algorithms/kmeans/exact.hpp"
#include "algorithms/kmeans/lloyd.hpp"
#include "algorithms/kmeans/menu.hpp"
#include "algorithms/kmeans/optimal/optimal.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// What Lloyd's centres add to the inertia, if it stopped before they were their clusters' means.
double excess_inertia(const LloydResult& result, const std::vector<double>& means, double scale) {
    double excess = 0;
    for (std::size_t cluster = 0; cluster < means.size(); ++cluster) {
        const double distance = (means[cluster] - result.centres[cluster]) * scale;
        excess += static_cast<double>(result.cuts[cluster + 1] - result.cuts[cluster]) * distance * distance;
    }
    return excess;
}

/// One stored value for each cluster, in the data's units and order.
std::vector<double> in_units(std::vector<double> values, const Options& options) {
    for (double& value : values) {
        value = (value * options.scale) + options.offset;
    }
    if (options.is_reversed()) {
        std::ranges::reverse(values);
    }
    return values;
}

/// Adds the clusters' sizes and ranges, and puts them in the data's units and order.
void describe(const Histogram& histogram, const Cuts& cuts, const Options& options, Clusters& clusters) {
    clusters.valid = histogram.valid();
    for (std::size_t cluster = 0; cluster < clusters.centres.size(); ++cluster) {
        clusters.minima.push_back(histogram.scale().value(histogram.key_after(cuts[cluster])));
        clusters.maxima.push_back(histogram.scale().value(histogram.key_before(cuts[cluster + 1])));
        clusters.counts.push_back(cuts[cluster + 1] - cuts[cluster]);
    }
    for (std::vector<double>* column : {&clusters.centres, &clusters.minima, &clusters.maxima}) {
        *column = in_units(std::move(*column), options);
    }
    if (options.is_reversed()) {
        std::swap(clusters.minima, clusters.maxima);
        std::ranges::reverse(clusters.counts);
    }
}

}  // namespace

std::optional<Clusters> solve_with(core::Queue& queue, Passes& passes, const Tactic& tactic, const ResidentCells& cells,
                                   const Options& options, core::Progress& progress, Labeller* labeller) {
    const std::uint32_t bins = first_bins(queue, tactic, options.method, options.k);
    progress.begin("counting the values");
    Histogram histogram(queue, passes, cells, static_cast<std::uint32_t>(std::min<std::uint64_t>(bins, cells.count)),
                        tactic.copies);
    if (histogram.valid() == 0) {
        return std::nullopt;
    }
    const auto forecast = [&](std::span<const std::uint64_t> keys) {
        if (labeller != nullptr) {
            labeller->foresee(keys);
        }
    };
    const bool is_optimal = options.method == HEDDLE_KMEANS_OPTIMAL;
    const LloydResult found = is_optimal ? LloydResult{} : lloyd(histogram, options, progress);
    const Cuts cuts = is_optimal ? optimal_cuts(histogram, options, progress, forecast) : found.cuts;
    // First, so that a GPU labels while the host computes the rest.
    if (labeller != nullptr) {
        progress.begin("labelling the cells");
        labeller->label(histogram, cuts);
    }

    const std::vector<double> means = means_of(histogram, cuts);
    Clusters clusters{.method = options.method};
    clusters.inertia = inertia_of(histogram, cuts, options.scale);
    if (is_optimal) {
        clusters.centres = means;
        clusters.iterations = histogram.passes_taken();
    } else {
        clusters.centres = found.centres;
        clusters.inertia += excess_inertia(found, means, options.scale);
        clusters.iterations = found.iterations;
        clusters.converged = found.converged;
    }
    describe(histogram, cuts, options, clusters);
    const double squares =
        judge(clusters, in_units(means, options), std::vector<double>(clusters.counts.begin(), clusters.counts.end()));
    if (options.standardize) {
        const double factor = standardizing_factor(squares, static_cast<double>(clusters.valid));
        clusters.factors = {factor};
        clusters.inertia *= factor * factor;
    }
    return clusters;
}

std::optional<Clusters> solve(core::Queue& queue, const Tactic& tactic, const ResidentCells& cells,
                              const Resident& labels, const Options& options, core::Progress& progress) {
    const auto passes = passes_on(queue, tactic, cells.element.type, progress);
    if (!options.labels) {
        return solve_with(queue, *passes, tactic, cells, options, progress);
    }
    Labeller labeller(*passes, cells, {labels, options.labels->element.type}, options.is_reversed());
    return solve_with(queue, *passes, tactic, cells, options, progress, &labeller);
}

}  // namespace heddle::algorithms::kmeans
