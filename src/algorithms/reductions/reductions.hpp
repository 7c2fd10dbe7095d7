#pragma once

#include "algorithms/cells/cells.hpp"
#include "core/array.hpp"
#include "tuning/placement.hpp"

namespace heddle::algorithms::reductions {

struct Result {
    double value = 0;
    tuning::Placement placement;
};

/// A null `queue` is `auto`.
Result dot(core::Queue* queue, const core::Array& x, const core::Array& y);
Result reduce(core::Queue* queue, heddle_reduction reduction, const Cells& cells);

}  // namespace heddle::algorithms::reductions
