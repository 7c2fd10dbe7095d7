#include "algorithms/kmeans/clusters.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>

#include "algorithms/kmeans/bands/rules/distance.cuh"
#include "core/error.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// Some of the clusters, taken as one.
struct Pool {
    std::vector<double> mean;
    double weight = 0;
    double between = 0;  ///< The inertia of their means.

    Pool(const Clusters& clusters, std::span<const double> means, std::span<const double> weights,
         const std::function<bool(std::size_t)>& has)
        : mean(clusters.bands) {
        for (std::size_t cluster = 0; cluster < weights.size(); ++cluster) {
            if (has(cluster)) {
                weight += weights[cluster];
                for (std::uint32_t band = 0; band < clusters.bands; ++band) {
                    mean[band] += (means[(cluster * clusters.bands) + band] - mean[band]) * (weights[cluster] / weight);
                }
            }
        }
        for (std::size_t cluster = 0; cluster < weights.size(); ++cluster) {
            between += has(cluster) ? weights[cluster] * distance_to(clusters, means, cluster) : 0;
        }
    }

    double distance_to(const Clusters& clusters, std::span<const double> means, std::size_t cluster) const {
        return bands::distance(&means[cluster * clusters.bands], mean.data(), clusters.factors.data(), clusters.bands);
    }
};

/// The farthest cluster that has under 1% of the cells and a tenth of an even share, and lies over five standard
/// deviations from the larger ones.
std::int32_t outlier_cluster_of(const Clusters& clusters, std::span<const double> means,
                                std::span<const double> weights) {
    const std::uint64_t few = clusters.valid / std::max<std::uint64_t>(100, std::uint64_t{10} * clusters.count());
    const Pool large(clusters, means, weights, [&](std::size_t cluster) { return clusters.counts[cluster] > few; });
    double farthest = 25 * (clusters.inertia + large.between) / large.weight;
    std::int32_t found = -1;
    for (std::uint32_t cluster = 0; cluster < clusters.count(); ++cluster) {
        if (const double distance = large.distance_to(clusters, means, cluster);
            clusters.counts[cluster] <= few && distance > farthest) {
            farthest = distance;
            found = static_cast<std::int32_t>(cluster);
        }
    }
    return found;
}

}  // namespace

double judge(Clusters& clusters, std::span<const double> means, std::span<const double> weights) {
    // A fit that stopped early has centres beside their clusters' means.
    double within = clusters.inertia;
    for (std::size_t cluster = 0; cluster < weights.size(); ++cluster) {
        const std::size_t first = cluster * clusters.bands;
        within -= weights[cluster] *
                  bands::distance(&means[first], &clusters.centres[first], clusters.factors.data(), clusters.bands);
    }
    within = std::max(within, 0.0);
    const double between = Pool(clusters, means, weights, [](std::size_t) { return true; }).between;
    const double k = clusters.count();
    clusters.explained = between == 0 ? 0 : 1 / (1 + (within / between));
    clusters.calinski_harabasz = within == 0 ? std::numeric_limits<double>::infinity()
                                             : between / within * (static_cast<double>(clusters.valid) - k) / (k - 1);
    // Processors differ in the NaN that they make.
    for (double* figure : {&clusters.explained, &clusters.calinski_harabasz}) {
        *figure = std::isnan(*figure) ? not_a_number() : *figure;
    }
    clusters.calinski_harabasz = k == 1 ? not_a_number() : clusters.calinski_harabasz;
    clusters.outlier_cluster = outlier_cluster_of(clusters, means, weights);
    return within + between;
}

double standardizing_factor(double squares, double weight) {
    const double factor = 1 / std::sqrt(squares / weight);
    return std::isnormal(factor) ? factor : 1;
}

std::size_t suggest(std::span<const Clusters* const> fits) {
    if (fits.empty() || !std::ranges::is_sorted(fits, {}, &Clusters::count)) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "To suggest a k takes one fit or more, in ascending order of k.");
    }
    const auto index_of = [](const Clusters* fit) {
        return std::isnan(fit->calinski_harabasz) ? 0 : fit->calinski_harabasz;
    };
    const auto peak = static_cast<std::size_t>(std::ranges::max_element(fits, {}, index_of) - fits.begin());
    if (peak + 1 < fits.size() || fits.size() < 3 || fits.back()->inertia == 0) {
        return peak;
    }
    // The index of smooth data rises for ever. The elbow is the fit that lies highest above the chord.
    const Clusters& first = *fits.front();
    const double slope = (fits.back()->explained - first.explained) / (fits.back()->count() - first.count());
    const auto height = [&](const Clusters* fit) {
        return fit->explained - first.explained - (slope * (fit->count() - first.count()));
    };
    const auto elbow = std::ranges::max_element(fits.first(fits.size() - 1).subspan(1), {}, height);
    return height(*elbow) > 0 ? static_cast<std::size_t>(&*elbow - fits.data()) : peak;
}

}  // namespace heddle::algorithms::kmeans
