#include "algorithms/kmeans/bands/seeding.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace heddle::algorithms::kmeans::bands {

Seeding::Seeding(Data& data, Worker& worker, Pass model, std::vector<double> centres, std::uint64_t lineage)
    : data_(data), worker_(worker), pass_(std::move(model)) {
    pass_.centres = std::move(centres);
    pass_.lineage = lineage;
}

Summary Seeding::run(const Races& races) {
    pass_.question = Question::draw;
    pass_.races = races;
    pass_.candidates.clear();
    return data_.ask(worker_, pass_);
}

std::size_t Seeding::best_of(const std::vector<Pick>& picks, double greatest_mass) {
    pass_.question = Question::potentials;
    for (const Pick& pick : picks) {
        std::ranges::copy(pick.row, std::back_inserter(pass_.candidates));
    }
    // The finest unit in which the sum over all cells fits in a word.
    const int bits = 61 - static_cast<int>(std::bit_width(pass_.cell_count));
    pass_.units_per_mass = std::ldexp(1.0, std::min(bits - std::ilogb(greatest_mass), 1023));
    const std::vector<std::int64_t> potentials = data_.ask(worker_, pass_).sums;
    return std::ranges::min_element(potentials) - potentials.begin();
}

bool Seeding::add_drawn(std::uint64_t seed) {
    const auto trials = static_cast<std::uint32_t>(2 + minus_log(1.0 / pass_.most_centres));
    const Summary summary =
        run({.seed = hash_of(seed, pass_.centre_count()), .count = pass_.centres.empty() ? 1 : trials});
    if (summary.picks.front().row.empty()) {
        return false;
    }
    const std::size_t best = summary.picks.size() == 1 ? 0 : best_of(summary.picks, cell_of<double>(summary.peaks[0]));
    std::ranges::copy(summary.picks[best].row, std::back_inserter(pass_.centres));
    return true;
}

bool Seeding::add_farthest() {
    const Pick pick = std::move(run({.count = 1, .takes_farthest = 1}).picks.front());
    // A weighted mean of equal values may miss them by a rounding, which is no ground for another cluster.
    double rounding = 0;
    for (std::size_t band = 0; pass_.form.is_weighted && band < pick.row.size(); ++band) {
        rounding += square_of(pick.row[band] * 0x1p-50, 0, pass_.factors[band]);
    }
    if (-pick.leader.time <= rounding) {
        return false;
    }
    std::ranges::copy(pick.row, std::back_inserter(pass_.centres));
    return true;
}

}  // namespace heddle::algorithms::kmeans::bands
