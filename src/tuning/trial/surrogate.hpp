// A Gaussian process: it guesses a value at any position from the values at some, and says how sure it is.
#pragma once

#include <span>
#include <vector>

namespace heddle::tuning {

using Position = std::vector<float>;

/// A parameter that differs counts for more the further apart its values are in their list.
double distance(const Position& first, const Position& second);

class Surrogate {
public:
    struct Guess {
        double mean;
        double deviation;
    };

    /// The positions outlive it.
    Surrogate(std::vector<const Position*> positions, std::span<const double> values);

    Guess guess(const Position& position) const;

private:
    double likeness(const Position& first, const Position& second) const;
    /// Factors the covariance at the present weights, and gives the log likelihood of the values.
    double fit();
    void solve_lower(std::vector<double>& vector) const;

    std::vector<const Position*> positions_;
    std::vector<double> centred_;
    double mean_ = 0;
    double variance_ = 0;
    std::vector<double> weights_;             ///< How much each parameter matters.
    std::vector<std::vector<double>> lower_;  ///< The rows of the covariance's Cholesky factor.
    std::vector<double> whitened_;            ///< The centred values, divided by that factor.
};

}  // namespace heddle::tuning
