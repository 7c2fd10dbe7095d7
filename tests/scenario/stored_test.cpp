// Mappings in plans. Deadlines are a day, so that the planner's answer does not depend on the clock.
#include <atomic>

#include "tuning/support.hpp"

namespace heddle::testing {
namespace {

class StoredMappings : public WithPlans {
protected:
    Scenarios prepared(const Selector& selector, const std::string& source = "first") {
        Scenarios scenarios(Device::cpu(), {.trial_frames = 1}, selector);
        const Frame count = [this](const Queue&, std::uint64_t) { ++frames; };
        scenarios.add_workload(
            {.name = "caméra \"1\"", .period_ms = 60'000, .deadline_ms = 8e7, .source = source, .run = count});
        scenarios.add("town", {"caméra \"1\""});
        frames = 0;
        scenarios.prepare();
        return scenarios;
    }

    static heddle_assignment_info place_in(const Scenarios& scenarios) {
        return scenarios.assignment("town", "caméra \"1\"");
    }

    void edit(const std::string& from, const std::string& to) const {
        std::string text = contents_of(plan);
        write(plan, text.replace(text.find(from), from.size(), to));
    }

    std::atomic<int> frames = 0;
};

TEST_F(StoredMappings, AreReplayedWithNoMeasuring) {
    const Scenarios recorded = prepared(Selector::plan_writer(plan));
    EXPECT_EQ(place_in(recorded).units, 1);
    EXPECT_EQ(place_in(recorded).confirmed.frames, 1);
    EXPECT_EQ(recorded.curve("caméra \"1\"").back().units, Device::cpu().info().units);
    const std::string stored = contents_of(plan);

    const Scenarios replayed = prepared(Selector::plan_reader(plan));
    EXPECT_EQ(frames, 1) << "only the one that warms up";
    EXPECT_EQ(place_in(replayed).units, 1);
    EXPECT_EQ(place_in(replayed).origin, HEDDLE_CHOICE_REPLAYED);
    EXPECT_THAT(replayed.curve("caméra \"1\""), IsEmpty());
    EXPECT_EQ(contents_of(plan), stored);
}

TEST_F(StoredMappings, MayBeEditedByHand) {
    prepared(Selector::plan_writer(plan));
    edit("\"1: ", "\"0: ");
    EXPECT_EQ(place_in(prepared(Selector::plan_reader(plan))).units, Device::cpu().info().units);
}

TEST_F(StoredMappings, AreRefusedWhenTheyNoLongerApply) {
    prepared(Selector::plan_writer(plan));
    EXPECT_THAT([&] { prepared(Selector::plan_reader(plan), "second"); }, refused(HEDDLE_ERROR_PLAN, "scenario town"));
    const auto replay = [&] { prepared(Selector::plan_reader(plan)); };
    edit("\"1: ", "\"100000: ");
    EXPECT_THAT(replay, refused(HEDDLE_ERROR_PLAN, "100000"));
    edit("\"100000: cam", "\"1: dash cam");
    EXPECT_THAT(replay, refused(HEDDLE_ERROR_PLAN, "each workload once"));
}

}  // namespace
}  // namespace heddle::testing
