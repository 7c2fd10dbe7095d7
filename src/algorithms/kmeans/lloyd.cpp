#include "algorithms/kmeans/lloyd.hpp"

#include <algorithm>
#include <boost/multiprecision/cpp_bin_float.hpp>
#include <cmath>
#include <optional>
#include <utility>

#include "algorithms/kmeans/boundaries.hpp"
#include "algorithms/kmeans/exact.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// No sum of products of doubles overflows it. A long double has more digits on Arm, which could change the last step.
using Extended = boost::multiprecision::cpp_bin_float_double_extended;

std::vector<double> first_centres(const Histogram& histogram, const Options& options) {
    std::vector<double> centres;
    for (const double centre : options.initial_centres) {
        centres.push_back((centre - options.offset) / options.scale);
    }
    const KeyRange keys = histogram.keys_between(0, histogram.valid());
    const double least = histogram.scale().value(keys.low);
    const double greatest = histogram.scale().value(keys.high);
    for (auto index = static_cast<std::uint32_t>(centres.size()); index < options.k; ++index) {
        const double centre = least + ((index + 0.5) * (greatest - least) / options.k);
        centres.push_back(std::isfinite(centre) ? centre : std::lerp(least, greatest, (index + 0.5) / options.k));
    }
    std::ranges::sort(centres);
    return centres;
}

/// The value that lies farthest from its centre, the lowest of equals in the data's units. There is none if every
/// value is a centre.
std::optional<double> farthest_value(const Histogram& histogram, const Cuts& cuts, const std::vector<double>& centres,
                                     bool is_reversed) {
    std::optional<double> farthest;
    double greatest = 0;
    for (std::size_t cluster = 0; cluster < centres.size(); ++cluster) {
        if (cuts[cluster] == cuts[cluster + 1]) {
            continue;
        }
        const KeyRange keys = histogram.keys_between(cuts[cluster], cuts[cluster + 1]);
        for (const double value : {histogram.scale().value(keys.low), histogram.scale().value(keys.high)}) {
            const double distance = std::abs(value - centres[cluster]);
            if (distance > greatest || (is_reversed && farthest && distance == greatest)) {
                greatest = distance;
                farthest = value;
            }
        }
    }
    return farthest;
}

Cuts without_empty(Cuts cuts) {
    cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());
    return cuts;
}

class Iterations {
public:
    Iterations(Histogram& histogram, const Options& options)
        : histogram_(histogram), options_(options), centres_(first_centres(histogram, options)) {}

    LloydResult run(core::Progress& progress) {
        const std::uint32_t most = options_.most_iterations();
        std::uint32_t done = 0;
        bool converged = false;
        for (Cuts cuts; !converged && done < most; ++done) {
            progress.report(static_cast<double>(done) / most);
            const Cuts previous = std::exchange(cuts, without_empty(assign()));
            const std::vector<double> before = std::exchange(centres_, means_of(histogram_, cuts));
            restart_empty(cuts, before.size());
            converged = cuts == previous || has_settled(before);
        }
        Cuts cuts = assign_with_none_empty();
        return {centres_, std::move(cuts), done, converged};
    }

private:
    Cuts assign() { return cuts_between(histogram_, centres_, options_.is_reversed()); }

    /// `centres_` are those of the clusters of `cuts`.
    void restart_empty(Cuts cuts, std::size_t wanted) {
        while (centres_.size() < wanted) {
            const std::optional<double> value = farthest_value(histogram_, cuts, centres_, options_.is_reversed());
            if (!value) {
                return;
            }
            centres_.insert(std::ranges::upper_bound(centres_, *value), *value);
            if (centres_.size() < wanted) {
                cuts = assign();
            }
        }
    }

    bool has_settled(const std::vector<double>& before) const {
        if (options_.precision == 0 || before.size() != centres_.size()) {
            return false;
        }
        Extended motion = 0;
        Extended magnitude = 0;
        for (std::size_t index = 0; index < before.size(); ++index) {
            const Extended centre = centres_[index];
            motion += abs((centre - before[index]) * options_.scale);
            magnitude += abs((centre * options_.scale) + options_.offset);
        }
        return motion <= options_.precision * magnitude;
    }

    /// The last move of the centres may have left one of them with no cell.
    Cuts assign_with_none_empty() {
        while (true) {
            Cuts cuts = assign();
            const std::size_t wanted = centres_.size();
            for (std::size_t cluster = wanted; cluster-- > 0;) {
                if (cuts[cluster] == cuts[cluster + 1]) {
                    centres_.erase(centres_.begin() + static_cast<std::ptrdiff_t>(cluster));
                }
            }
            if (centres_.size() == wanted) {
                return cuts;
            }
            restart_empty(without_empty(cuts), wanted);
        }
    }

    Histogram& histogram_;
    const Options& options_;
    std::vector<double> centres_;
};

}  // namespace

std::uint32_t bins_for_lloyd(const core::Queue& queue, std::uint32_t k) {
    // On the CPU, an iteration reads the root bins that its boundaries fall in.
    return std::max(fast_bins, is_cpu(queue) ? 256 * k : 0);
}

LloydResult lloyd(Histogram& histogram, const Options& options, core::Progress& progress) {
    progress.begin("moving the centres");
    return Iterations(histogram, options).run(progress);
}

}  // namespace heddle::algorithms::kmeans
