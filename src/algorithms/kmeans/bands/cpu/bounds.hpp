// Skips the cells whose centre cannot have changed since the last iteration.
#pragma once

#include <cstdint>
#include <vector>

#include "algorithms/kmeans/bands/cpu/sieve.hpp"

namespace heddle::algorithms::kmeans::bands {

/// What is kept of each cell.
struct Bound {
    std::int32_t label;
    float lead;  ///< As in Batch.
};

/// A cell's lead shrinks by at most the move of its own centre and the greatest move of another. So only cells whose
/// lead is used up are looked at, and the sums change only by those that get another label.
class Bounds {
public:
    /// Says whether the bounds of the last iteration still serve.
    bool advance_to(const Pass& pass);

    /// Brings a bound up to date, and says whether its label is still sure.
    bool holds(Bound& bound) const {
        bound.lead = (bound.lead - losses_[bound.label + 1]) * (1 - 0x1p-22F);
        return bound.lead > 0;
    }

    /// The table of the last iteration.
    std::vector<std::int64_t> sums;

private:
    std::vector<double> centres_;
    std::vector<double> factors_;
    std::vector<float> losses_;  ///< For no-data, and then for each centre.
};

}  // namespace heddle::algorithms::kmeans::bands
