#pragma once

#include <cstdint>

#include "core/array.hpp"
#include "core/progress.hpp"

namespace heddle::algorithms::zones {

/// As heddle_simplify_options describes it.
struct SimplifyOptions {
    std::uint64_t width;
    std::uint32_t smoothing;
    std::uint64_t least_patch;
};

/// Gives the count of cells that changed. A call that fails or is cancelled changes none.
std::uint64_t simplify(const core::Array& labels, const SimplifyOptions& options, core::Progress& progress);

}  // namespace heddle::algorithms::zones
