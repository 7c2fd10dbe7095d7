#pragma once

#include <cstdint>

#include "cpu/simd_level.hpp"

namespace heddle::algorithms::reductions {

/// Adds the products of a tile's whole rows to its lanes' `sums`, and gives how many cells that took: none for a level
/// that has no loop of its own.
std::uint64_t add_rows_of_products(cpu::SimdLevel level, double* sums, const float* x, const float* y,
                                   std::uint64_t count);

}  // namespace heddle::algorithms::reductions
