// Times candidates in turns, so that a slow spell of the machine falls on all alike.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace heddle::tuning {

class Race {
public:
    /// Gives the milliseconds of one run, or nothing if the candidate has failed.
    using Timer = std::function<std::optional<double>(std::size_t index)>;

    explicit Race(Timer timer) : timer_(std::move(timer)) {}

    /// Gives each a few runs, and fewer to those that are far behind.
    void enter(std::span<const std::size_t> newcomers);
    /// Runs the leaders and the earliest candidate against each other, and gives the earliest that the fastest does not
    /// clearly beat. It goes on past a few rounds only while `has_time`. Nothing if all have failed.
    std::optional<std::size_t> finish(const std::function<bool()>& has_time);

    /// By index, which is also the order of preference.
    const std::map<std::size_t, std::vector<double>>& samples() const { return samples_; }

private:
    void run_round(std::vector<std::size_t>& runners);
    void drop_losers(std::vector<std::size_t>& runners) const;

    Timer timer_;
    std::map<std::size_t, std::vector<double>> samples_;
    std::size_t rounds_ = 0;
};

double median(std::vector<double> samples);

}  // namespace heddle::tuning
