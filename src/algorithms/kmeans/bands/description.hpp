#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/kmeans/bands/survey.hpp"
#include "algorithms/kmeans/clusters.hpp"

namespace heddle::algorithms::kmeans::bands {

/// What lies nearest to each of a pass's centres.
struct Description {
    std::vector<std::uint64_t> counts;
    std::vector<double> weights;
    std::vector<double> means;    ///< A row for each cluster, which is NaN if that has no weight.
    std::vector<double> squares;  ///< Likewise: the sums of the squared differences from the centre.
    Ranges ranges;

    /// No cluster is empty.
    Clusters clusters(const Pass& pass) &&;
};

Description describe(Data& data, Worker& worker, Pass pass);

}  // namespace heddle::algorithms::kmeans::bands
