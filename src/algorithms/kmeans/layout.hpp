#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/kmeans/key_scale.hpp"
#include "algorithms/kmeans/passes/window_table.hpp"

namespace heddle::algorithms::kmeans {

/// The first pass's windows, which cover every valid key and each lie in one block. About `bins` bins go where the
/// sample lies. A poor sample costs passes, and never changes the result.
WindowTable first_layout(std::vector<std::uint64_t> sample, const KeyScale& scale, const Validity& validity,
                         std::uint32_t bins);

/// That first_layout() can make of `bins`.
std::uint64_t most_bins_in_layout(std::uint32_t bins, heddle_type type);

}  // namespace heddle::algorithms::kmeans
