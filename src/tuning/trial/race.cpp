#include "tuning/trial/race.hpp"

#include <algorithm>
#include <limits>

namespace heddle::tuning {
namespace {

constexpr std::size_t heats = 3;
constexpr std::size_t finalists = 8;
constexpr std::size_t least_final_rounds = 5;
constexpr std::size_t most_final_rounds = 25;

/// Noise only ever adds time, so a candidate has lost if even its best run is this far behind the leader's usual one.
double losing_ratio(std::size_t samples, double best_milliseconds) {
    // A pause of the process can outlast a short run many times over.
    constexpr double longest_pause_milliseconds = 20;
    if (samples == 1) {
        return best_milliseconds > longest_pause_milliseconds ? 3 : std::numeric_limits<double>::infinity();
    }
    return samples < 4 ? 2 : samples < 8 ? 1.3 : 1.1;
}

/// The samples are of the same rounds. Equal candidates pass this about once in 500 times.
bool clearly_beats(const std::vector<double>& first, const std::vector<double>& second) {
    constexpr double least_gain = 1.02;
    std::size_t wins = 0;
    for (std::size_t round = 0; round < first.size(); ++round) {
        wins += first[round] < second[round] ? 1 : 0;
    }
    return median(first) * least_gain < median(second) && 5 * wins >= 4 * first.size();
}

}  // namespace

double median(std::vector<double> samples) {
    const auto middle = samples.begin() + ((std::ssize(samples) - 1) / 2);
    std::ranges::nth_element(samples, middle);
    return *middle;
}

void Race::run_round(std::vector<std::size_t>& runners) {
    // Whoever runs first finds other caches, so that goes round.
    std::vector<std::size_t> order = runners;
    std::ranges::rotate(order, order.begin() + static_cast<std::ptrdiff_t>(rounds_++ % order.size()));
    for (const std::size_t index : order) {
        if (const std::optional<double> milliseconds = timer_(index)) {
            samples_[index].push_back(*milliseconds);
        } else {
            samples_.erase(index);
            std::erase(runners, index);
        }
    }
}

void Race::drop_losers(std::vector<std::size_t>& runners) const {
    double leader = std::numeric_limits<double>::infinity();
    for (const std::size_t index : runners) {
        leader = std::min(leader, median(samples_.at(index)));
    }
    std::erase_if(runners, [&](std::size_t index) {
        const double best = std::ranges::min(samples_.at(index));
        return best > leader * losing_ratio(samples_.at(index).size(), best);
    });
}

void Race::enter(std::span<const std::size_t> newcomers) {
    std::vector<std::size_t> runners(newcomers.begin(), newcomers.end());
    // The leader so far sets the pace.
    if (!samples_.empty() && !runners.empty()) {
        runners.push_back(std::ranges::min_element(samples_, {}, [](auto& one) { return median(one.second); })->first);
    }
    for (std::size_t heat = 0; heat < heats && !runners.empty(); ++heat) {
        run_round(runners);
        drop_losers(runners);
    }
}

std::optional<std::size_t> Race::finish(const std::function<bool()>& has_time) {
    std::vector<std::size_t> runners;
    while (runners.empty() && !samples_.empty()) {
        for (const auto& [index, times] : samples_) {
            runners.push_back(index);
        }
        drop_losers(runners);
        if (runners.size() > finalists) {
            std::ranges::sort(runners.begin() + 1, runners.end(), {},
                              [&](std::size_t index) { return std::ranges::min(samples_[index]); });
            runners.resize(finalists);
            std::ranges::sort(runners);
        }
        // The runs that got them here were the lucky ones, and not of the same rounds.
        for (const std::size_t index : runners.size() > 1 ? runners : std::vector<std::size_t>()) {
            samples_[index].clear();
        }
        for (std::size_t round = 0;
             runners.size() > 1 && round < most_final_rounds && (round < least_final_rounds || has_time()); ++round) {
            run_round(runners);
            drop_losers(runners);
        }
    }
    if (runners.empty()) {
        return std::nullopt;
    }
    const std::size_t fastest =
        std::ranges::min(runners, {}, [&](std::size_t index) { return median(samples_[index]); });
    return *std::ranges::find_if(runners,
                                 [&](std::size_t index) { return !clearly_beats(samples_[fastest], samples_[index]); });
}

}  // namespace heddle::tuning
