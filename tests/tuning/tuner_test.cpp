// The race and the search, on times that are made up.
#include "tuning/trial/tuner.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

namespace heddle::tuning {
namespace {

class Scripted final : public Contest {
public:
    Scripted(std::vector<double> times, double noise, unsigned seed)
        : times_(std::move(times)), noise_(noise), random_(seed) {
        candidates.resize(times_.size());
    }

    void verify(std::size_t index) override {
        if (std::isnan(times_[index])) {
            core::fail(HEDDLE_ERROR_COMPILE, "It does not compile.");
        }
    }

    /// Noise only adds, and now and then the process is held up.
    double time(std::size_t index) override {
        runs.push_back(index);
        const double pause = noise_ > 0 && random_() % 20 == 0 ? 5 : 0;
        return (times_[index] * (1 + (noise_ * std::exponential_distribution()(random_)))) + pause;
    }

    Choice tuned(const Effort& effort = {}) {
        std::vector<std::size_t> all(candidates.size());
        std::iota(all.begin(), all.end(), 0);
        core::Progress progress(nullptr, nullptr);
        Choice choice;
        take_fastest(*this, all, effort, progress, choice);
        return choice;
    }

    std::vector<std::size_t> runs;

private:
    std::vector<double> times_;
    double noise_;
    std::mt19937 random_;
};

int times_chosen(std::size_t index, const std::vector<double>& times) {
    int count = 0;
    for (unsigned seed = 0; seed < 200; ++seed) {
        count += Scripted(times, 0.05, seed).tuned().index == index ? 1 : 0;
    }
    return count;
}

TEST(Tuner, KeepsTheEarlierCandidateWhenTheDifferenceIsNoise) {
    EXPECT_GE(times_chosen(0, {1, 1, 1, 1, 0.995}), 196);
    EXPECT_GE(times_chosen(1, {2, 1, 1, 1}), 196);
}

TEST(Tuner, FindsARealDifferenceUnderNoise) {
    EXPECT_GE(times_chosen(3, {1, 1, 1, 0.8, 1}), 196);
}

TEST(Tuner, InterleavesAndDropsClearLosersEarly) {
    Scripted contest({1, 100, 1.01, 5}, 0, 0);
    EXPECT_EQ(contest.tuned().index, 0);
    EXPECT_THAT(std::span(contest.runs).first(4), ::testing::UnorderedElementsAre(0, 1, 2, 3));
    EXPECT_EQ(std::ranges::count(contest.runs, 1), 1);
    EXPECT_EQ(std::ranges::count(contest.runs, 3), 2);
    EXPECT_GT(std::ranges::count(contest.runs, 2), 10);
}

TEST(Tuner, ASpentBudgetStillFindsOneThatWorks) {
    const Choice choice = Scripted({NAN, NAN, 3, 1}, 0, 0).tuned({.budget_seconds = 1e-12});
    EXPECT_EQ(choice.index, 2);
    EXPECT_EQ(choice.trials.size(), 3);
}

TEST(Tuner, ASpentBudgetEndsTheSearchForOneThatWorks) {
    EXPECT_THAT([] { Scripted(std::vector<double>(1000, NAN), 0, 0).tuned({.budget_seconds = 1e-12}); },
                ::testing::ThrowsMessage<core::Error>(::testing::HasSubstr("of 64 tried")));
}

/// Five parameters of four values, which interact, with a corner that fails.
Scripted large_space(unsigned seed) {
    std::mt19937 random(seed);
    std::array<float, 5> best{};
    std::ranges::generate(best, [&] { return static_cast<float>(random() % 3) / 3; });
    std::vector<double> times;
    std::vector<std::vector<float>> positions(1024, std::vector<float>(best.size()));
    for (std::vector<float>& position : positions) {
        double time = 1;
        double sum = 0;
        for (std::size_t axis = 0; axis < best.size(); ++axis) {
            position[axis] = static_cast<float>((times.size() >> (2 * axis)) & 3) / 3;
            time *= 1 + (0.5 * std::abs(position[axis] - best[axis]));
            sum += position[axis] - best[axis];
        }
        times.push_back(position[0] + position[1] > 1.6 ? NAN : time + (0.3 * sum * sum));
    }
    Scripted contest(times, 0.01, seed);
    contest.positions = positions;
    return contest;
}

TEST(Tuner, SearchesALargeSpaceWithAFractionOfTheTrials) {
    for (unsigned seed = 0; seed < 3; ++seed) {
        const Choice searched = large_space(seed).tuned();
        const Choice whole = large_space(seed).tuned({.is_exhaustive = true});
        EXPECT_EQ(searched.index, whole.index) << seed;
        EXPECT_LT(searched.trials.size(), 256);
        EXPECT_EQ(whole.trials.size(), 1024);
    }
}

}  // namespace
}  // namespace heddle::tuning
