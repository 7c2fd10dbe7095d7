#include "tuning/trial/search.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "tuning/trial/surrogate.hpp"

namespace heddle::tuning {
namespace {

/// Not the number of cores, so that the search is the same on every machine.
constexpr std::size_t batch_size = 16;
constexpr std::size_t most_tried_whole = 4 * batch_size;
constexpr std::size_t most_searched = 24 * batch_size;
constexpr std::size_t most_stale_batches = 3;
constexpr std::size_t most_weighed = 2048;

}  // namespace

Search::Search(const std::vector<std::vector<float>>& positions, std::size_t count, bool is_exhaustive)
    : positions_(positions),
      is_proposed_(count),
      limit_(is_exhaustive || positions.empty() || count <= most_tried_whole
                 ? count
                 : std::clamp(count / 2, most_tried_whole, most_searched)) {}

std::vector<std::size_t> Search::propose(const std::map<std::size_t, double>& times) {
    std::vector<std::size_t> batch;
    if (limit_ == is_proposed_.size()) {
        for (std::size_t index = proposed_.size(); index < limit_ && batch.size() < batch_size; ++index) {
            batch.push_back(index);
        }
    } else if (proposed_.size() < 2 * batch_size || times.empty()) {
        batch = spread(batch_size);
    } else if (proposed_.size() < limit_) {
        batch = most_promising(times);
        batch.resize(std::min(batch.size(), limit_ - proposed_.size()));
    }
    for (const std::size_t index : batch) {
        is_proposed_[index] = true;
        proposed_.push_back(index);
    }
    return batch;
}

/// The first candidate, and then each time the furthest from all before it among a few random ones.
std::vector<std::size_t> Search::spread(std::size_t count) {
    constexpr int draws = 8;
    std::vector<std::size_t> taken = proposed_;
    std::vector<std::size_t> left;
    for (std::size_t index = 0; index < is_proposed_.size(); ++index) {
        if (!is_proposed_[index]) {
            left.push_back(index);
        }
    }
    while (taken.size() < proposed_.size() + count && !left.empty()) {
        std::size_t furthest = 0;
        double greatest = -1;
        for (int draw = 0; draw < draws && !taken.empty(); ++draw) {
            const std::size_t place = random_() % left.size();
            double nearest = std::numeric_limits<double>::infinity();
            for (const std::size_t other : taken) {
                nearest = std::min(nearest, distance(positions_[left[place]], positions_[other]));
            }
            furthest = nearest > greatest ? place : furthest;
            greatest = std::max(greatest, nearest);
        }
        taken.push_back(left[furthest]);
        left.erase(left.begin() + static_cast<std::ptrdiff_t>(furthest));
    }
    return {taken.begin() + std::ssize(proposed_), taken.end()};
}

/// All that are untried; or in a huge space, those near the best and a random few.
std::vector<std::size_t> Search::worth_a_look(std::size_t best) {
    std::vector<std::size_t> untried;
    for (std::size_t index = 0; index < is_proposed_.size(); ++index) {
        if (!is_proposed_[index]) {
            untried.push_back(index);
        }
    }
    if (untried.size() > most_weighed) {
        std::ranges::nth_element(untried, untried.begin() + (most_weighed / 2), {},
                                 [&](std::size_t index) { return distance(positions_[index], positions_[best]); });
        std::shuffle(untried.begin() + (most_weighed / 2), untried.end(), random_);
        untried.resize(most_weighed);
    }
    return untried;
}

std::vector<std::size_t> Search::most_promising(const std::map<std::size_t, double>& times) {
    const auto [best, best_time] = *std::ranges::min_element(times, {}, [](const auto& one) { return one.second; });
    constexpr double least_gain = 1.01;
    stale_batches_ = best_ == 0 || best_time * least_gain < best_ ? 0 : stale_batches_ + 1;
    best_ = stale_batches_ == 0 ? best_time : best_;
    if (stale_batches_ == most_stale_batches) {
        return {};
    }
    // Speeds, not times: how slow the slow ones are would drown out what matters. A failure has none.
    std::vector<const std::vector<float>*> known;
    std::vector<double> speeds;
    for (const std::size_t index : proposed_) {
        known.push_back(&positions_[index]);
        speeds.push_back(times.contains(index) ? (best_time + 1e-9) / (times.at(index) + 1e-9) : 0);
    }
    const Surrogate surrogate(known, speeds);
    std::vector<std::pair<double, std::size_t>> ranked;
    for (const std::size_t index : worth_a_look(best)) {
        const Surrogate::Guess guess = surrogate.guess(positions_[index]);
        ranked.emplace_back(-(guess.mean + guess.deviation), index);
    }
    std::ranges::sort(ranked);
    std::vector<std::size_t> batch(std::min(batch_size, ranked.size()));
    for (std::size_t place = 0; place < batch.size(); ++place) {
        batch[place] = ranked[place].second;
    }
    return batch;
}

}  // namespace heddle::tuning
