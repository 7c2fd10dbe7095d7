// K-means done the plain way, to compare with.
#pragma once

#include <cstdint>
#include <vector>

namespace heddle::testing {

struct Partition {
    std::vector<double> centres;
    std::vector<std::uint64_t> counts;
    double inertia = 0;
    std::uint32_t iterations = 0;
};

/// The quadratic dynamic program in rational numbers, which takes the lowest of equal boundaries.
Partition exact_optimum(const std::vector<double>& values, std::uint32_t k);

/// The least inertia, by the quadratic dynamic program in long double.
double least_inertia(const std::vector<double>& values, std::uint32_t k);

/// Lloyd's iterations over every cell until no label changes, for whole numbers.
Partition plain_lloyd(const std::vector<double>& values, std::vector<double> centres);

}  // namespace heddle::testing
