#include "tuning/trial/surrogate.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace heddle::tuning {
namespace {

/// The share of the variance that is put down to the timer.
constexpr double noise = 0.01;

/// Values that are neighbours in a list need not be alike, as with types.
double gap(float first, float second) {
    return first == second ? 0 : 0.25 + (0.75 * std::abs(first - second));
}

double dot(const std::vector<double>& first, const std::vector<double>& second, std::size_t count) {
    return std::inner_product(first.begin(), first.begin() + static_cast<std::ptrdiff_t>(count), second.begin(), 0.0);
}

}  // namespace

double distance(const Position& first, const Position& second) {
    return std::inner_product(first.begin(), first.end(), second.begin(), 0.0, std::plus(), gap);
}

Surrogate::Surrogate(std::vector<const Position*> positions, std::span<const double> values)
    : positions_(std::move(positions)),
      centred_(values.begin(), values.end()),
      mean_(std::reduce(values.begin(), values.end()) / static_cast<double>(values.size())),
      weights_(positions_.front()->size(), 0.5) {
    for (double& value : centred_) {
        value -= mean_;
    }
    double best = fit();
    for (double& weight : weights_) {
        double kept = weight;
        for (const double tried : {0.03, 0.15, 1.5}) {
            weight = tried;
            if (const double likelihood = fit(); likelihood > best) {
                best = likelihood;
                kept = tried;
            }
        }
        weight = kept;
    }
    fit();
}

double Surrogate::likeness(const Position& first, const Position& second) const {
    double sum = 0;
    for (std::size_t axis = 0; axis < weights_.size(); ++axis) {
        sum += weights_[axis] * gap(first[axis], second[axis]);
    }
    return std::exp(-sum);
}

void Surrogate::solve_lower(std::vector<double>& vector) const {
    for (std::size_t row = 0; row < vector.size(); ++row) {
        vector[row] = (vector[row] - dot(lower_[row], vector, row)) / lower_[row][row];
    }
}

double Surrogate::fit() {
    const std::size_t count = positions_.size();
    lower_.clear();
    double log_determinant = 0;
    for (std::size_t row = 0; row < count; ++row) {
        std::vector<double> entries(row);
        for (std::size_t column = 0; column < row; ++column) {
            entries[column] = likeness(*positions_[row], *positions_[column]);
        }
        solve_lower(entries);
        const double rest = std::max(noise, 1 + noise - dot(entries, entries, row));
        entries.push_back(std::sqrt(rest));
        log_determinant += std::log(rest);
        lower_.push_back(std::move(entries));
    }
    whitened_ = centred_;
    solve_lower(whitened_);
    variance_ = std::max(1e-12, dot(whitened_, whitened_, count) / static_cast<double>(count));
    return -(static_cast<double>(count) * std::log(variance_)) - log_determinant;
}

Surrogate::Guess Surrogate::guess(const Position& position) const {
    std::vector<double> likenesses(positions_.size());
    std::ranges::transform(positions_, likenesses.begin(),
                           [&](const Position* known) { return likeness(position, *known); });
    solve_lower(likenesses);
    const std::size_t count = likenesses.size();
    return {mean_ + dot(likenesses, whitened_, count),
            std::sqrt(variance_ * std::max(0.0, 1 - dot(likenesses, likenesses, count)))};
}

}  // namespace heddle::tuning
