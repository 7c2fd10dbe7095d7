// The planner on made-up latencies, so that no test depends on the clock.
#include "scenario/planner.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "core/error.hpp"
#include "scenario/latencies.hpp"

namespace heddle::scenario {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr core::Groups hopper{15, 8, 12};

/// A frame takes its work divided by its units, and `crowding` times that in company.
class Model final : public Gauge {
public:
    void add(const std::string& name, double work, double deadline_ms, double period_ms = 1000) {
        workloads_.push_back({.name = name, .period_ms = period_ms, .deadline_ms = deadline_ms});
        work_.push_back(work);
    }
    void add_background() { add("background", 1, HUGE_VAL, 0); }

    Mapping plan_on(const core::Groups& groups) {
        std::vector<std::size_t> all(workloads_.size());
        std::iota(all.begin(), all.end(), 0);
        return plan("town", all, groups, *this).mapping;
    }

    const Workload& workload(std::size_t index) const override { return workloads_[index]; }
    heddle_latency alone(std::size_t index, std::uint32_t units) override {
        return taking(index, work_[index] / units);
    }
    std::vector<heddle_latency> together(const Mapping& mapping) override {
        std::vector<heddle_latency> latencies(workloads_.size());
        for (const Share& share : mapping) {
            double work = 0;
            for (const std::size_t index : share.workloads) {
                const double own = workloads_[index].is_background() ? 0 : work_[index];
                work = take_turns ? std::max(work, own) : work + own;
            }
            for (const std::size_t index : share.workloads) {
                latencies[index] = taking(index, crowding * work / share.units);
            }
        }
        return latencies;
    }

    double crowding = 1;
    bool take_turns = false;  ///< Whether the frames of those that share a partition come at different times.

private:
    heddle_latency taking(std::size_t index, double ms) const {
        return {100, ms > workloads_[index].deadline_ms ? 100U : 0U, ms, ms, ms};
    }

    std::vector<Workload> workloads_;
    std::vector<double> work_;
};

TEST(Planner, GivesEachTheLeastThatHoldsAndTheBackgroundTheRest) {
    Model model;
    model.add("small", 8, 1);
    model.add("large", 41, 1);
    model.add_background();
    EXPECT_EQ(model.plan_on(hopper), (Mapping{{8, {0}}, {48, {1}}, {76, {2}}}));
}

TEST(Planner, GivesAWorkloadEnoughToKeepUpWithItsPeriod) {
    Model model;
    model.add("frequent", 20, 100, 1);
    EXPECT_EQ(model.plan_on(hopper), (Mapping{{24, {0}}}));
}

TEST(Planner, GrowsWhatHoldsAloneButNotInCompany) {
    Model model;
    model.add("left", 16, 1);
    model.add("right", 2, 1);
    model.crowding = 1.8;
    EXPECT_EQ(model.plan_on(hopper), (Mapping{{32, {0}}, {8, {1}}}));
}

TEST(Planner, GrowsWhatKeepsUpWithItsPeriodAloneButNotInCompany) {
    Model model;
    model.add("patient", 16, 1000, 1);
    model.crowding = 1.4;
    EXPECT_EQ(model.plan_on(hopper), (Mapping{{24, {0}}}));
}

TEST(Planner, GrowsNoMoreThanIsNeeded) {
    for (std::uint32_t needed = 2; needed <= 20; ++needed) {
        Model model;
        model.add("small", 1, 1);
        model.add("large", 2, 1);
        model.crowding = needed;
        EXPECT_EQ(model.plan_on({132, 1, 0}), (Mapping{{needed, {0}}, {2 * needed, {1}}}));
    }
}

TEST(Planner, TriesAllTheRoomBeforeItRefuses) {
    Model model;
    model.add("touchy", 1, 1);
    model.crowding = 900;
    EXPECT_EQ(model.plan_on({1000, 1, 0}), (Mapping{{900, {0}}}));
}

TEST(Planner, GivesThoseThatTakeTurnsOnlyWhatTheyNeed) {
    Model model;
    for (int camera = 0; camera < 6; ++camera) {
        model.add("camera", 60, 1);
    }
    model.add_background();
    model.take_turns = true;
    model.crowding = 1.1;
    EXPECT_EQ(model.plan_on(hopper), (Mapping{{72, {0, 1, 2, 3, 4, 5}}, {60, {6}}}));
}

TEST(Planner, LetsWorkloadsShareOnASmallDevice) {
    Model model;
    for (const char* name : {"a", "b", "c"}) {
        model.add(name, 1, 10);
    }
    model.add_background();
    EXPECT_EQ(model.plan_on({2, 1, 0}), (Mapping{{1, {0, 1, 2}}, {1, {3}}}));
    EXPECT_EQ(model.plan_on({1, 1, 0}), (Mapping{{1, {0, 1, 2, 3}}}));
}

TEST(Planner, GivesBackgroundWorkAloneTheWholeDevice) {
    Model model;
    model.add_background();
    EXPECT_EQ(model.plan_on(hopper), (Mapping{{132, {0}}}));
}

TEST(Planner, NamesTheWorkloadThatCannotFit) {
    Model model;
    model.add("easy", 1, 100);
    model.add("hard", 132, 1.5);
    const auto plan = [&] { model.plan_on(hopper); };
    model.crowding = 2;
    EXPECT_THAT(plan, ThrowsMessage<core::Error>(AllOf(HasSubstr("hard cannot fit in the scenario town"),
                                                       HasSubstr("all of the scenario running"))));
    model.add("hopeless", 264, 1);
    EXPECT_THAT(plan, ThrowsMessage<core::Error>(AllOf(HasSubstr("hopeless cannot"),
                                                       HasSubstr("Even alone, on 132 of 132"), HasSubstr("2 ms"))));
}

TEST(Planner, PlacesEachOnceWithinTheDeviceAndHoldsEveryDeadline) {
    std::mt19937 random(5);
    int planned = 0;
    for (int trial = 0; trial < 500; ++trial) {
        const core::Groups groups{static_cast<std::uint32_t>(1 + (random() % 20)), 4,
                                  static_cast<std::uint32_t>(random() % 4)};
        Model model;
        model.crowding = 1 + (static_cast<double>(random() % 4) / 4);
        std::vector<int> unplaced(1 + (random() % 8), 1);
        for (std::size_t index = 0; index < unplaced.size(); ++index) {
            random() % 5 == 0 ? model.add_background()
                              : model.add("camera", static_cast<double>(1 + (random() % 12)), 1);
        }
        Mapping mapping;
        try {
            mapping = model.plan_on(groups);
        } catch (const core::Error& error) {
            EXPECT_EQ(error.status(), HEDDLE_ERROR_DEADLINE);
            continue;
        }
        ++planned;
        std::uint32_t units = 0;
        for (const Share& share : mapping) {
            units += share.units;
            for (const std::size_t index : share.workloads) {
                --unplaced[index];
                EXPECT_EQ(model.together(mapping)[index].missed, 0) << trial;
            }
        }
        EXPECT_THAT(unplaced, ::testing::Each(0)) << trial;
        EXPECT_LE(units, (groups.count * groups.units_each) + groups.rest) << trial;
    }
    EXPECT_GT(planned, 250);
}

TEST(Latencies, HavePercentilesAtMostAHundredthHigh) {
    Latencies latencies;
    EXPECT_TRUE(std::isnan(latencies.summary().p99_ms));
    for (int ms = 1; ms <= 1000; ++ms) {
        latencies.add(ms, 993);
    }
    const heddle_latency summary = latencies.summary();
    EXPECT_EQ(summary.frames, 1000);
    EXPECT_EQ(summary.missed, 7);
    EXPECT_NEAR(summary.median_ms, 502.5, 2.5);
    EXPECT_NEAR(summary.p99_ms, 995, 5);
    EXPECT_EQ(summary.worst_ms, 1000);
}

}  // namespace
}  // namespace heddle::scenario
