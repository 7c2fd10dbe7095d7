#include "algorithms/kmeans/labeller.hpp"

#include <algorithm>
#include <iterator>

namespace heddle::algorithms::kmeans {

void Labeller::foresee(std::span<const std::uint64_t> keys) {
    thresholds_.assign(keys.begin(), keys.end());
    passes_.foresee(labelling(), labels_);
}

void Labeller::label(const Histogram& histogram, const Cuts& cuts) {
    // Any key in the gap between two clusters would do. The nearest to the foreseen one leaves least to mend.
    thresholds_.resize(cuts.size() - 2);
    for (std::size_t index = 0; index < thresholds_.size(); ++index) {
        const std::uint64_t cut = cuts[index + 1];
        thresholds_[index] = std::clamp(thresholds_[index], histogram.key_before(cut), histogram.key_after(cut) - 1);
    }
    passes_.label(cells_, labelling(), labels_);
}

Labelling Labeller::labelling() const {
    Labelling labelling{
        .thresholds = {}, .count = static_cast<std::uint32_t>(thresholds_.size()), .reversed = is_reversed_};
    std::ranges::fill(labelling.thresholds, UINT64_MAX);
    std::ranges::copy(thresholds_, std::begin(labelling.thresholds));
    return labelling;
}

}  // namespace heddle::algorithms::kmeans
