#include "scenario/play.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <future>
#include <thread>

#include "support/console.hpp"

namespace heddle::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using Turns = std::span<const ScenarioEntry* const>;

constexpr auto glance = 50ms;

/// False after Ctrl-C.
bool sleep_until(Clock::time_point end) {
    while (!os::interrupted() && Clock::now() < end) {
        std::this_thread::sleep_until(std::min(end, Clock::now() + glance));
    }
    return !os::interrupted();
}

/// With the workloads of all the scenarios that the run came to.
Played so_far(const Rig& rig, Turns turns, double seconds, std::uint32_t switches) {
    Played played{.seconds = seconds, .switches = switches};
    std::vector<std::string> workloads;
    for (const ScenarioEntry* scenario : turns.first(std::min(turns.size(), std::size_t{switches} + 1))) {
        played.scenarios.push_back(scenario->name);
        workloads.insert(workloads.end(), scenario->workloads.begin(), scenario->workloads.end());
    }
    for (const WorkloadEntry& workload : rig.file().workloads) {
        if (const std::string& name = workload.timing.name; std::ranges::count(workloads, name) != 0) {
            played.results.push_back({name, rig.scenarios().latency(name)});
        }
    }
    return played;
}

}  // namespace

Played play(Rig& rig, Turns turns, double seconds, std::uint32_t switches) {
    const Scenarios& scenarios = rig.scenarios();
    scenarios.switch_to(turns.front()->name);
    scenarios.start();
    const Clock::time_point start = Clock::now();
    const auto elapsed = [&] { return Seconds(Clock::now() - start).count(); };
    const auto end_of_turn = [&](std::uint32_t turn) {
        return start + std::chrono::duration_cast<Clock::duration>(Seconds(seconds * (turn + 1.0) / (switches + 1.0)));
    };

    // A switch and a stop wait for the frames that are due, however many. This thread stays free to hear Ctrl-C.
    std::atomic<std::uint32_t> switched = 0;
    std::future<void> driver = std::async(std::launch::async, [&] {
        while (sleep_until(end_of_turn(switched)) && switched < switches) {
            scenarios.switch_to(turns[(switched + 1) % turns.size()]->name);
            ++switched;
        }
        scenarios.stop();
    });
    for (bool has_told = false; driver.wait_for(glance) != std::future_status::ready;) {
        if (os::interrupted()) {
            Played played = so_far(rig, turns, elapsed(), switched);
            rig.abandon();
            driver.get();
            return played;
        }
        if (!has_told && elapsed() > seconds + 2) {
            say("The time is up, but frames that came due have yet to run. Ctrl-C gives up on them.");
            has_told = true;
        }
        show_progress("running " + turns[switched % turns.size()]->name, std::min(1.0, elapsed() / seconds));
    }
    driver.get();
    return so_far(rig, turns, elapsed(), switched);
}

}  // namespace heddle::cli
