// Running sums that keep their precision. Their results depend only on the order of what is added.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace heddle::algorithms::zones {

class CompensatedSum {
public:
    /// Knuth's two-sum.
    void add(double value) {
        const double sum = sum_ + value;
        const double part = sum - sum_;
        lost_ += (sum_ - (sum - part)) + (value - part);
        sum_ = sum;
    }

    double value() const { return sum_ + lost_; }

private:
    double sum_ = 0;
    double lost_ = 0;
};

/// Sums differences from an origin near the mean, so that a large offset cancels nothing. The caller keeps the count.
class Moments {
public:
    Moments() = default;
    /// `first` is still to be added.
    explicit Moments(double first) : origin_(first), least_(first), greatest_(first) {}

    void add(double value) {
        const double difference = value - origin_;
        sum_ += difference;
        recent_squares_ += difference * difference;
        least_ = std::min(least_, value);
        greatest_ = std::max(greatest_, value);
    }

    /// Moves the origin to the mean.
    void recentre(std::uint64_t count) {
        const double origin = mean(count);
        const double step = origin - origin_;
        const double sum = sum_ - (static_cast<double>(count) * step);
        squares_ += recent_squares_ - (step * (sum_ + sum));
        recent_squares_ = 0;
        sum_ = sum;
        origin_ = origin;
    }

    double mean(std::uint64_t count) const { return origin_ + (sum_ / static_cast<double>(count)); }
    double deviation(std::uint64_t count) const {
        const auto cells = static_cast<double>(count);
        return std::sqrt(std::max(squares_ + (recent_squares_ - (sum_ / cells * sum_)), 0.0) / cells);
    }
    double least() const { return least_; }
    double greatest() const { return greatest_; }

private:
    double origin_ = 0;
    double sum_ = 0;
    double recent_squares_ = 0;  ///< Kept apart, so that small terms are not added to a large sum one by one.
    double squares_ = 0;
    double least_ = 0;
    double greatest_ = 0;
};

}  // namespace heddle::algorithms::zones
