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
Cuts run_method(Histogram& histogram, const Options& options, core::Progress& progress, Clusters& clusters) {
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
        const KeyRange keys = histogram.keys_between(cuts[cluster], cuts[cluster + 1]);
        clusters.minima.push_back(histogram.scale().value(keys.low));
        clusters.maxima.push_back(histogram.scale().value(keys.high));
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

Labelling labelling_of(const Histogram& histogram, const Cuts& cuts, const Options& options) {
    Labelling labelling{
        .thresholds = {}, .count = static_cast<std::uint32_t>(cuts.size() - 2), .reversed = options.is_reversed()};
    std::ranges::fill(labelling.thresholds, UINT64_MAX);
    for (std::uint32_t cluster = 0; cluster < labelling.count; ++cluster) {
        labelling.thresholds[cluster] = histogram.keys_between(cuts[cluster], cuts[cluster + 1]).high;
    }
    return labelling;
}

}  // namespace

std::optional<Solution> solve_with(core::Queue& queue, Passes& passes, const Tactic& tactic, const ResidentCells& cells,
                                   const Options& options, core::Progress& progress) {
    const std::uint32_t bins = first_bins(queue, tactic, options.method, options.k);
    progress.begin("counting the values");
    Histogram histogram(queue, passes, cells, static_cast<std::uint32_t>(std::min<std::uint64_t>(bins, cells.count)),
                        tactic.copies);
    if (histogram.valid() == 0) {
        return std::nullopt;
    }
    Clusters clusters{.method = options.method};
    const Cuts cuts = run_method(histogram, options, progress, clusters);
    const bool is_optimal = options.method == HEDDLE_KMEANS_OPTIMAL;
    const std::vector<double> means = in_units(is_optimal ? clusters.centres : means_of(histogram, cuts), options);
    describe(histogram, cuts, options, clusters);
    const double squares = judge(clusters, means, std::vector<double>(clusters.counts.begin(), clusters.counts.end()));
    if (options.standardize) {
        const double factor = standardizing_factor(squares, static_cast<double>(clusters.valid));
        clusters.factors = {factor};
        clusters.inertia *= factor * factor;
    }
    return Solution{std::move(clusters), options.labels ? labelling_of(histogram, cuts, options) : Labelling{}};
}

std::optional<Clusters> solve(core::Queue& queue, const Tactic& tactic, const ResidentCells& cells,
                              const Resident& labels, const Options& options, core::Progress& progress) {
    const auto passes = passes_on(queue, tactic, cells.element.type, progress);
    std::optional<Solution> solution = solve_with(queue, *passes, tactic, cells, options, progress);
    if (!solution) {
        return std::nullopt;
    }
    if (options.labels) {
        progress.begin("labelling the cells");
        passes->label(cells, solution->labelling, labels, options.labels->element.type);
    }
    return std::move(solution->clusters);
}

}  // namespace heddle::algorithms::kmeans
