// Picks which candidates of a large space are worth trying, from the times of those that have been.
#pragma once

#include <cstddef>
#include <map>
#include <random>
#include <vector>

namespace heddle::tuning {

class Search {
public:
    /// `positions` are as in Contest, and outlive this. With none, or `is_exhaustive`, it proposes all `count` in
    /// order.
    Search(const std::vector<std::vector<float>>& positions, std::size_t count, bool is_exhaustive);

    /// `times` has the milliseconds of those that it has proposed, less those that failed. Empty when it is done.
    std::vector<std::size_t> propose(const std::map<std::size_t, double>& times);

    /// The most that it will propose in all.
    std::size_t limit() const { return limit_; }

private:
    std::vector<std::size_t> spread(std::size_t count);
    std::vector<std::size_t> most_promising(const std::map<std::size_t, double>& times);
    std::vector<std::size_t> worth_a_look(std::size_t best);

    const std::vector<std::vector<float>>& positions_;
    std::vector<bool> is_proposed_;
    std::vector<std::size_t> proposed_;
    std::size_t limit_;
    double best_ = 0;
    std::size_t stale_batches_ = 0;
    std::mt19937_64 random_{1};  // NOLINT(cert-*): the same times lead to the same trials.
};

}  // namespace heddle::tuning
