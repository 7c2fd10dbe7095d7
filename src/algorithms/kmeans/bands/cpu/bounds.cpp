#include "algorithms/kmeans/bands/cpu/bounds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace heddle::algorithms::kmeans::bands {

bool Bounds::advance_to(const Pass& pass) {
    const std::vector<double> before = std::exchange(centres_, pass.centres);
    if (std::exchange(factors_, pass.factors) != pass.factors || before.size() != centres_.size() || sums.empty()) {
        return false;
    }
    const CentresView now = pass.centres_view();
    std::vector<double> moves;
    double greatest = 0;
    double second = 0;
    for (std::uint32_t centre = 0; centre < now.count; ++centre) {
        const double move = moves.emplace_back(
            std::sqrt(distance(&before[std::size_t{centre} * now.bands], now.row(centre), now.factors, now.bands)));
        second = std::max(second, std::min(greatest, move));
        greatest = std::max(greatest, move);
    }
    losses_.assign(1, 0);
    for (const double move : moves) {
        const double loss = (move + (move == greatest ? second : greatest)) * (1 + 0x1p-20);
        losses_.push_back(static_cast<float>(loss) + std::numeric_limits<float>::min());
    }
    return true;
}

}  // namespace heddle::algorithms::kmeans::bands
