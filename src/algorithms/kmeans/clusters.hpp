// What a fit gives, and how good it is.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "tuning/placement.hpp"

namespace heddle::algorithms::kmeans {

/// As heddle_clusters_info describes them.
struct Clusters {
    std::uint32_t bands = 1;
    std::vector<double> centres;
    std::vector<double> minima;
    std::vector<double> maxima;
    std::vector<std::uint64_t> counts;
    std::uint64_t valid = 0;
    double inertia = 0;
    heddle_kmeans_method method = HEDDLE_KMEANS_DEFAULT;
    std::uint32_t iterations = 0;
    bool converged = true;
    std::int32_t outlier_cluster = -1;
    std::uint64_t trimmed = 0;
    double explained = 0;
    double calinski_harabasz = 0;
    std::vector<double> factors{1};
    std::vector<std::string> band_names;
    tuning::Placement placement;

    std::uint32_t count() const { return static_cast<std::uint32_t>(counts.size()); }
};

/// Sets `explained`, `calinski_harabasz` and `outlier_cluster`, and gives the inertia that one cluster would have.
double judge(Clusters& clusters, std::span<const double> means, std::span<const double> weights);

/// For a band whose squared differences from its mean add up to `squares`. A constant band has 1.
double standardizing_factor(double squares, double weight);

/// As heddle_clusters_suggest describes it.
std::size_t suggest(std::span<const Clusters* const> fits);

}  // namespace heddle::algorithms::kmeans
