#include "algorithms/kmeans/trials.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "algorithms/cells/candidates.hpp"
#include "algorithms/kmeans/solve.hpp"

namespace heddle::algorithms::kmeans {
namespace {

/// Far more than the caches hold, and few enough for the hundred runs of a tuning to take seconds.
constexpr std::uint64_t most_cells_per_unit = std::uint64_t{1} << 21;

std::int32_t report_no_advance(void* callers, const char* /*stage*/, double /*done*/) {
    static_cast<core::Progress*>(callers)->report(0);
    return 0;
}

}  // namespace

TrialProgress::TrialProgress(core::Progress& callers) : callers_(callers), muffled_(report_no_advance, &callers) {}

core::Progress& TrialProgress::for_trial() {
    if (!std::exchange(has_begun_, true)) {
        callers_.begin("timing the candidates");
    }
    return muffled_;
}

std::string bytes_of(const Clusters& clusters) {
    std::string bytes;
    for (const std::vector<double>* column : {&clusters.centres, &clusters.minima, &clusters.maxima}) {
        append_bytes<double>(bytes, *column);
    }
    append_bytes<double>(bytes, std::array{clusters.inertia});
    append_bytes<std::uint64_t>(bytes, clusters.counts);
    append_bytes<std::uint32_t>(bytes, std::array{clusters.iterations, clusters.converged ? 1U : 0U});
    return bytes;
}

// It starts in the middle, since a raster's edges are often no-data.
Trials::Trials(core::Queue& queue, const ResidentCells& cells, const Resident& labels, const Options& options,
               core::Progress& progress)
    : queue_(queue),
      cells_(cells),
      labels_(labels),
      options_(options),
      progress_(progress),
      length_(std::min(cells.count, most_cells_per_unit * queue.units())),
      stretch_(divide_up(cells.count, length_) / 2) {}

bool Trials::run(const Tactic& tactic) {
    const std::uint64_t stretches = divide_up(cells_.count, length_);
    for (std::uint64_t tried = 0; tried < stretches; ++tried, stretch_ = (stretch_ + 1) % stretches) {
        const ResidentCells cells = cells_.part(std::min(stretch_ * length_, cells_.count - length_), length_);
        if (std::optional<Clusters> clusters = solve(queue_, tactic, cells, labels_, options_, progress_.for_trial())) {
            clusters_ = *std::move(clusters);
            queue_.wait();
            return true;
        }
    }
    return false;
}

std::string Trials::result() const {
    return bytes_of(clusters_) +
           (options_.labels ? labels_.digest(queue_, length_ * options_.labels->element.size) : "");
}

}  // namespace heddle::algorithms::kmeans
