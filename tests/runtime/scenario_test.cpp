#include <gmock/gmock.h>

#include <atomic>
#include <chrono>
#include <cmath>
#include <latch>
#include <thread>

#include "support.hpp"

namespace heddle::testing {
namespace {

using namespace std::chrono_literals;
using ::testing::Each;

void nothing(const Queue& /*queue*/, std::uint64_t /*frame*/) {}

void wait_until(const std::function<bool()>& is_so) {
    while (!is_so()) {
        std::this_thread::sleep_for(1ms);
    }
}

/// "apart" and "swapped" give `a` and `b` each other's units, where the device has two groups.
class Scenario : public OnEachDevice {
protected:
    void prepare() const {
        const bool can_split = device.groups().count > 1;
        const std::vector<Share> together{{0, {"a", "b"}}};
        scenarios.add_mapped("apart", can_split ? std::vector<Share>{{1, {"a"}}, {0, {"b"}}} : together);
        scenarios.add_mapped("swapped", can_split ? std::vector<Share>{{1, {"b"}}, {0, {"a"}}} : together);
        scenarios.add_mapped("only a", {{0, {"a"}}});
        scenarios.prepare();
    }

    void prepare_with(const Frame& a, const Frame& b = nothing) const {
        scenarios.add_workload({.name = "a", .period_ms = 1, .run = a});
        scenarios.add_workload({.name = "b", .run = b});
        prepare();
    }

    Scenarios scenarios{device};
};
HEDDLE_ON_EACH_DEVICE(Scenario);

TEST_P(Scenario, MovesAWorkloadsQueueAndLeavesOutWhatItDoesNotName) {
    const Queue queue = scenarios.add_workload({.name = "a", .period_ms = 1});
    scenarios.add_workload({.name = "b", .run = nothing});
    prepare();
    EXPECT_EQ(queue.units(), device.groups().units_each);
    EXPECT_EQ(scenarios.assignment("apart", "a").units, queue.units());
    EXPECT_TRUE(scenarios.run_frame("b"));
    scenarios.switch_to("only a");
    EXPECT_EQ(queue.units(), device.info().units);
    EXPECT_FALSE(scenarios.run_frame("b"));
    EXPECT_EQ(scenarios.latency("b").frames, 1);
    EXPECT_TRUE(fails(HEDDLE_ERROR_NOT_FOUND, {"does not have b"}, [&] { scenarios.assignment("only a", "b"); }));
}

TEST_P(Scenario, SwitchesWithNoFrameLostOrRunTwiceAndNoUnitShared) {
    struct Load {
        Buffer<float> ones{};
        Buffer<float> total{};
        std::atomic<std::uint64_t> frames = 0;
        std::atomic<std::uint32_t> units = 0;  ///< While a frame runs. It tells which partition that is in.
    };
    std::array<Load, 2> loads;
    const Kernel saxpy = kernels(device).kernel("saxpy");
    const bool can_tell = device.info().units > 2 * device.groups().units_each;
    for (const int own : {0, 1}) {
        const auto add_one = [&, own](const Queue& queue, std::uint64_t frame) {
            Load& load = loads[own];
            if (frame != trial_frame) {
                load.units = queue.units();
                const std::uint32_t others = loads[1 - own].units;
                EXPECT_LE(load.units + others, device.groups().count > 1 ? device.info().units : UINT32_MAX);
                EXPECT_TRUE(!can_tell || load.units != others);
                EXPECT_EQ(frame, load.frames++);
                saxpy.launch(Grid::cover(64), 1, load.ones, load.total, 64);
                std::this_thread::sleep_for(100us);
                load.units = 0;
            }
        };
        const Queue queue =
            scenarios.add_workload({.name = own == 0 ? "a" : "b", .period_ms = 0.5 * own, .run = add_one});
        loads[own].ones = Buffer<float>(queue, std::vector<float>(64, 1));
        loads[own].total = Buffer<float>(queue, std::vector<float>(64, 0));
    }
    prepare();
    scenarios.start();
    for (int turn = 0; turn < 90; ++turn) {
        scenarios.switch_to(std::array{"swapped", "only a", "apart"}[turn % 3]);
        wait_until([&, before = loads[0].frames.load()] { return loads[0].frames > before; });
    }
    wait_until([&] { return loads[1].frames > 0; });
    scenarios.stop();
    for (const int own : {0, 1}) {
        EXPECT_THAT(loads[own].total.download(), Each(static_cast<float>(loads[own].frames)));
        EXPECT_EQ(scenarios.latency(own == 0 ? "a" : "b").frames, loads[own].frames);
    }
}

TEST_P(Scenario, HoldsBackAFrameWhoseUnitsAnOldOneStillHas) {
    scenarios.add_workload({.name = "a", .period_ms = 1});
    scenarios.add_workload({.name = "b", .period_ms = 1});
    prepare();
    std::latch has_begun(1);
    std::atomic<bool> is_running = true;
    const std::jthread old([&] {
        scenarios.run_frame("b", [&](const Queue&, std::uint64_t) {
            has_begun.count_down();
            std::this_thread::sleep_for(50ms);
            is_running = false;
        });
    });
    has_begun.wait();
    const std::jthread switching([&] {
        scenarios.switch_to("only a");
        EXPECT_FALSE(is_running);
    });
    for (bool has_moved = device.groups().count == 1; !has_moved;) {
        scenarios.run_frame("a", [&](const Queue& queue, std::uint64_t) {
            has_moved = queue.units() == device.info().units;
            EXPECT_FALSE(has_moved && is_running);
        });
    }
}

TEST_P(Scenario, RunsEveryFrameThatCameDueHoweverLate) {
    std::atomic<bool> has_slept = false;
    prepare_with([&](const Queue&, std::uint64_t frame) {
        if (frame == 0) {
            std::this_thread::sleep_for(30ms);
            has_slept = true;
        }
    });
    scenarios.start();
    wait_until([&] { return has_slept.load(); });
    scenarios.stop();
    EXPECT_GE(scenarios.latency("a").frames, 30);
    EXPECT_GE(scenarios.latency("a").missed, 28);
    EXPECT_EQ(scenarios.latency("b").missed, 0);
}

TEST_P(Scenario, ReportsAFailedFrameAndCanStartAgain) {
    std::atomic<std::uint64_t> latest = 0;
    prepare_with([&](const Queue&, std::uint64_t frame) {
        latest = frame == trial_frame ? 0 : frame;
        if (frame == 2) {
            throw std::runtime_error("The lens is off.");
        }
    });
    scenarios.start();
    wait_until([&] { return latest == 2; });
    EXPECT_TRUE(fails(HEDDLE_ERROR_CANCELLED, {"Frame 2 of a", "The lens is off."}, [&] { scenarios.stop(); }));
    scenarios.start();
    wait_until([&] { return latest > 2; });
    scenarios.stop();
}

TEST_P(Scenario, RunsTheFramesThatCameDueBeforeItDropsAWorkload) {
    std::atomic<bool> is_switching = false;
    scenarios.add_workload({.name = "a"});
    scenarios.add_workload({.name = "b", .period_ms = 1, .run = nothing});
    prepare();
    scenarios.start();
    // A frame on the program's own thread holds up those that come due.
    std::latch has_begun(1);
    const std::jthread own([&] {
        scenarios.run_frame("b", [&](const Queue&, std::uint64_t) {
            has_begun.count_down();
            wait_until([&] { return is_switching.load(); });
        });
    });
    has_begun.wait();
    std::this_thread::sleep_for(30ms);
    is_switching = true;
    scenarios.switch_to("only a");
    scenarios.stop();
    EXPECT_GE(scenarios.latency("b").frames, 29);
}

TEST_P(Scenario, IsRunningForEveryThreadUntilAStopHasEndedItsFrames) {
    std::atomic<bool> has_begun = false;
    std::atomic<bool> may_end = false;
    std::atomic<bool> has_ended = false;
    prepare_with([&](const Queue&, std::uint64_t frame) {
        if (frame == 0) {
            has_begun = true;
            wait_until([&] { return may_end.load(); });
            has_ended = true;
        }
    });
    scenarios.start();
    wait_until([&] { return has_begun.load(); });
    const auto stop = [&] {
        scenarios.stop();
        EXPECT_TRUE(has_ended);
    };
    const std::jthread first(stop);
    const std::jthread second(stop);
    std::this_thread::sleep_for(30ms);
    EXPECT_TRUE(is_refused({"running already"}, [&] { scenarios.start(); }));
    may_end = true;
}

TEST_P(Scenario, RefusesAStopFromTheNoticeOfAFailedFrame) {
    prepare_with([](const Queue&, std::uint64_t frame) {
        if (frame == 0) {
            throw std::runtime_error("The lens is off.");
        }
    });
    struct Listener {
        heddle_scenarios* scenarios;
        std::atomic<heddle_status> status = -1;
    } listener{scenarios.handle()};
    heddle_set_notice_callback(
        [](void* user, const char*) {
            auto& own = *static_cast<Listener*>(user);
            own.status = heddle_scenarios_stop(own.scenarios);
        },
        &listener);
    scenarios.start();
    wait_until([&] { return listener.status != -1; });
    heddle_set_notice_callback(nullptr, nullptr);
    EXPECT_EQ(listener.status, HEDDLE_ERROR_ARGUMENT);
    EXPECT_TRUE(fails(HEDDLE_ERROR_CANCELLED, {"The lens is off."}, [&] { scenarios.stop(); }));
}

TEST_P(Scenario, KeepsTheStatusOfACallThatFailedInAFrame) {
    prepare_with(nothing);
    const Frame wrong = [&](const Queue&, std::uint64_t) { device.split({}); };
    EXPECT_TRUE(is_refused({"Frame 0 of a", "at least one"}, [&] { scenarios.run_frame("a", wrong); }));
}

TEST_P(Scenario, RefusesCallsFromAFrameThatWouldWaitForIt) {
    prepare_with(nothing);
    EXPECT_TRUE(scenarios.run_frame("a", [&](const Queue&, std::uint64_t) {
        EXPECT_TRUE(is_refused({"inside a frame"}, [&] { scenarios.switch_to("only a"); }));
        EXPECT_TRUE(is_refused({"inside a frame"}, [&] { scenarios.run_frame("b"); }));
        EXPECT_TRUE(is_refused({"inside a frame"}, [&] { scenarios.stop(); }));
    }));
}

TEST_P(Scenario, MayBeReleasedWhileRunningAndBeforeItsQueues) {
    const Queue queue = scenarios.add_workload({.name = "a", .period_ms = 1, .run = nothing});
    scenarios.add_workload({.name = "b", .run = nothing});
    prepare();
    scenarios.start();
    scenarios = {};
    EXPECT_THAT(Buffer<float>(queue, std::vector<float>(8, 3)).download(), Each(3));
}

TEST_P(Scenario, IsPlannedFromMeasurementsAndConfirmed) {
    scenarios = Scenarios(device, {.trial_frames = 1});
    scenarios.add_workload({.name = "a", .period_ms = 60'000, .run = nothing});
    scenarios.add_workload({.name = "b", .run = nothing});
    scenarios.add("town", {"a", "b"});
    scenarios.prepare();
    const heddle_assignment_info place = scenarios.assignment("town", "a");
    EXPECT_EQ(place.units, device.groups().units_each);
    EXPECT_EQ(place.confirmed.frames, 1);
    EXPECT_EQ(scenarios.curve("a").front().units, place.units);
    EXPECT_EQ(scenarios.latency("a").frames, 0);
}

TEST_P(Scenario, SaysWhichWorkloadCannotFit) {
    scenarios = Scenarios(device, {.trial_frames = 1});
    scenarios.add_workload(
        {.name = "slow", .period_ms = 1, .run = [](const Queue&, std::uint64_t) { std::this_thread::sleep_for(2ms); }});
    scenarios.add("town", {"slow"});
    EXPECT_TRUE(fails(HEDDLE_ERROR_DEADLINE, {"slow cannot fit", "town"}, [&] { scenarios.prepare(); }));
}

TEST_P(Scenario, RefusesWhatMakesNoSense) {
    const auto workload = [&](const Workload& given) { return [&, given] { scenarios.add_workload(given); }; };
    scenarios.add_workload({.name = "a", .period_ms = 1});
    EXPECT_TRUE(is_refused({"two workloads named a"}, workload({.name = "a"})));
    EXPECT_TRUE(is_refused({"a, b"}, workload({.name = "a, b"})));
    EXPECT_TRUE(is_refused({"period of b", "-1"}, workload({.name = "b", .period_ms = -1})));
    EXPECT_TRUE(is_refused({"deadline of b"}, workload({.name = "b", .period_ms = 1, .deadline_ms = NAN})));
    EXPECT_TRUE(is_refused({"no period"}, workload({.name = "b", .deadline_ms = 1})));
    EXPECT_TRUE(is_refused({"no scenario"}, [&] { scenarios.prepare(); }));
    EXPECT_TRUE(is_refused({"\"c\", among: a"}, [&] { scenarios.add("town", {"c"}); }));
    EXPECT_TRUE(is_refused({"a twice"}, [&] { scenarios.add("town", {"a", "a"}); }));
    EXPECT_TRUE(is_refused({"100000"}, [&] { scenarios.add_mapped("town", {{100'000, {"a"}}}); }));
    scenarios.add("town", {"a"});
    EXPECT_TRUE(is_refused({"not yet prepared"}, [&] { scenarios.switch_to("town"); }));
    EXPECT_TRUE(is_refused({"a has no callback"}, [&] { scenarios.prepare(); }));
}

}  // namespace
}  // namespace heddle::testing
