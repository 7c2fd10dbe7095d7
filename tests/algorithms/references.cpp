#include "algorithms/references.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

namespace heddle::testing {
namespace {

using Rational =
    boost::multiprecision::number<boost::multiprecision::cpp_rational_backend, boost::multiprecision::et_off>;

std::vector<std::pair<double, std::uint64_t>> distinct(const std::vector<double>& values) {
    std::map<double, std::uint64_t> counts;
    for (const double value : values) {
        ++counts[value];
    }
    return {counts.begin(), counts.end()};
}

std::vector<std::size_t> nearest(const std::vector<double>& values, const std::vector<double>& centres) {
    std::vector<std::size_t> labels;
    for (const double value : values) {
        const auto centre = std::ranges::min_element(centres, {}, [&](double at) { return std::abs(value - at); });
        labels.push_back(static_cast<std::size_t>(centre - centres.begin()));
    }
    return labels;
}

/// Adds the value that lies farthest from its centre, unless every value is a centre.
bool restart(const std::vector<double>& values, const std::vector<std::size_t>& labels, std::vector<double>& centres) {
    std::pair<double, double> farthest{0, 0};
    for (std::size_t cell = 0; cell < values.size(); ++cell) {
        farthest = std::min(farthest, {-std::abs(values[cell] - centres[labels[cell]]), values[cell]});
    }
    if (farthest.first != 0) {
        centres.insert(std::ranges::upper_bound(centres, farthest.second), farthest.second);
    }
    return farthest.first != 0;
}

}  // namespace

Partition exact_optimum(const std::vector<double>& values, std::uint32_t k) {
    const auto points = distinct(values);
    const std::size_t size = points.size();
    std::vector<std::uint64_t> counts{0};
    std::vector<Rational> sums{0};
    Rational squares = 0;
    for (const auto& [value, count] : points) {
        counts.push_back(counts.back() + count);
        sums.push_back(sums.back() + (Rational(value) * count));
        squares += Rational(value) * Rational(value) * count;
    }

    const std::size_t clusters = std::min<std::size_t>(k, size);
    std::vector<std::vector<Rational>> best(clusters + 1, std::vector<Rational>(size + 1));
    std::vector<std::vector<std::size_t>> start(clusters + 1, std::vector<std::size_t>(size + 1));
    for (std::size_t first = 0; first < size; ++first) {
        for (std::size_t end = first + 1; end <= size; ++end) {
            const Rational sum = sums[end] - sums[first];
            const Rational score = sum * sum / (counts[end] - counts[first]);
            for (std::size_t used = first == 0 ? 1 : 2; used <= std::min(clusters, first + 1); ++used) {
                if (Rational total = best[used - 1][first] + score; first == used - 1 || total > best[used][end]) {
                    best[used][end] = std::move(total);
                    start[used][end] = first;
                }
            }
        }
    }

    Partition partition{.inertia = (squares - best[clusters][size]).convert_to<double>()};
    for (std::size_t used = clusters, end = size; used > 0; end = start[used--][end]) {
        const std::size_t first = start[used][end];
        partition.counts.insert(partition.counts.begin(), counts[end] - counts[first]);
        partition.centres.insert(partition.centres.begin(),
                                 ((sums[end] - sums[first]) / partition.counts.front()).convert_to<double>());
    }
    return partition;
}

double least_inertia(const std::vector<double>& values, std::uint32_t k) {
    const auto points = distinct(values);
    std::vector<std::vector<long double>> best(
        points.size() + 1, std::vector<long double>(k + 1, std::numeric_limits<long double>::max()));
    std::ranges::fill(best[0], 0);
    for (std::size_t first = 0; first < points.size(); ++first) {
        long double weight = 0;
        long double mean = 0;
        long double cost = 0;
        for (std::size_t last = first; last < points.size(); ++last) {
            const long double away = static_cast<long double>(points[last].first) - points[first].first - mean;
            const long double share = points[last].second / (weight + points[last].second);
            cost += weight * share * away * away;
            mean += share * away;
            weight += points[last].second;
            for (std::uint32_t used = 1; used <= k; ++used) {
                best[last + 1][used] = std::min(best[last + 1][used], best[first][used - 1] + cost);
            }
        }
    }
    return static_cast<double>(best.back()[k]);
}

Partition plain_lloyd(const std::vector<double>& values, std::vector<double> centres) {
    std::ranges::sort(centres);
    Partition partition;
    for (std::vector<std::size_t> previous; partition.iterations < 300;) {
        ++partition.iterations;
        std::vector<std::size_t> labels = nearest(values, centres);

        std::map<std::size_t, std::pair<double, std::uint64_t>> clusters;
        for (std::size_t cell = 0; cell < values.size(); ++cell) {
            clusters[labels[cell]].first += values[cell];
            ++clusters[labels[cell]].second;
        }
        const std::size_t wanted = centres.size();
        std::vector<std::size_t> renumbered(wanted);
        centres.clear();
        partition.counts.clear();
        for (const auto& [label, cluster] : clusters) {
            renumbered[label] = centres.size();
            centres.push_back(cluster.first / static_cast<double>(cluster.second));
            partition.counts.push_back(cluster.second);
        }
        std::ranges::transform(labels, labels.begin(), [&](std::size_t label) { return renumbered[label]; });
        if (std::exchange(previous, labels) == labels) {
            break;
        }
        while (centres.size() < wanted && restart(values, labels, centres)) {
            labels = nearest(values, centres);
        }
    }
    partition.centres = centres;
    return partition;
}

}  // namespace heddle::testing
