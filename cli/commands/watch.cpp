// heddle devices --watch
#include <algorithm>
#include <chrono>
#include <cmath>
#include <heddle/cpp/library.hpp>
#include <heddle/cpp/monitor.hpp>
#include <thread>

#include "commands/commands.hpp"
#include "support/failure.hpp"
#include "support/json.hpp"

namespace heddle::cli {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr const char* legend =
    "busy: the share of time in which any kernel ran, even on one SM; of the CPU, the mean of its threads.\n"
    "SMs: the share of SMs that had work. All figures count every program, and - is one that is not reported.\n\n";

struct Watched {
    Device device;
    Monitor monitor;
};

std::vector<Watched> devices_to_watch(const std::string& name) {
    std::vector<Watched> watched;
    const auto add = [&](Device device) {
        Monitor monitor(device);
        if (const std::string_view problem = monitor.sample().problem; !problem.empty()) {
            say(fmt::format("Figures of {} will be missing. {}", device.id(), problem));
        }
        watched.push_back({std::move(device), std::move(monitor)});
    };
    if (name != "auto") {
        add(Device::open(name));
        return watched;
    }
    add(Device::cpu());
    // The first is tried even if there is none, for the library's word on why.
    for (std::uint32_t ordinal = 0; ordinal < std::max(gpu_count(), 1U); ++ordinal) {
        try {
            add(Device::gpu(ordinal));
        } catch (const Error& error) {
            say(error.what());
        }
    }
    return watched;
}

/// The widths are fixed, since later rows are not known yet.
std::string line_of(const Row& row) {
    return fmt::format("{:>8}  {:<6}  {:>4}  {:>4}  {:>8}  {:>9}  {:>6}  {:>10}  {:>6}\n", row[0], row[1], row[2],
                       row[3], row[4], row[5], row[6], row[7], row[8]);
}

void print_rows(const std::vector<Watched>& watched, double seconds) {
    constexpr double gib = 1 << 30;
    const auto shown = [](double figure, int decimals, std::string_view unit = "") {
        return std::isnan(figure) ? "-" : fmt::format("{:.{}f}{}", figure, decimals, unit);
    };
    std::string text;
    for (const auto& [device, monitor] : watched) {
        const heddle_load load = monitor.sample();
        text += line_of({shown(seconds, 2), std::string(device.id()), shown(100 * load.busy, 0, "%"),
                         shown(100 * load.sm_activity, 0, "%"), shown(load.memory_used_bytes / gib, 2),
                         shown(load.memory_bytes / gib, 2), shown(load.clock_mhz, 0), shown(load.memory_clock_mhz, 0),
                         shown(load.watts, 1)});
    }
    print(text);
}

void print_json_line(const std::vector<Watched>& watched, double seconds) {
    const auto whole = [](double figure) { return std::isnan(figure) ? Json() : Json(std::llround(figure)); };
    Json devices = Json::array();
    for (const auto& [device, monitor] : watched) {
        const heddle_load load = monitor.sample();
        // NaN is written as null.
        devices.push_back({{"id", device.id()},
                           {"name", device.name()},
                           {"source", load.source},
                           {"busy", load.busy},
                           {"sm_activity", load.sm_activity},
                           {"memory_used_bytes", whole(load.memory_used_bytes)},
                           {"memory_bytes", whole(load.memory_bytes)},
                           {"clock_mhz", load.clock_mhz},
                           {"memory_clock_mhz", load.memory_clock_mhz},
                           {"watts", load.watts}});
    }
    const Json line{{"seconds", std::round(seconds * 1000) / 1000}, {"devices", devices}};
    print(line.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n');
}

}  // namespace

void watch_command(const CommonArguments& common, const WatchArguments& arguments) {
    const std::vector<Watched> watched = devices_to_watch(common.device);
    if (!common.json) {
        print(legend +
              line_of({"seconds", "device", "busy", "SMs", "used GiB", "total GiB", "SM MHz", "memory MHz", "watts"}));
    }
    const auto interval = std::chrono::duration_cast<Clock::duration>(Seconds(arguments.interval_seconds));
    const Clock::time_point start = Clock::now();
    Clock::time_point due = start;
    for (std::uint64_t done = 0; !arguments.count || done < *arguments.count; ++done) {
        // After a stall, as under Ctrl-Z, the missed samples are not made up.
        due = std::max(due + interval, Clock::now() + interval / 2);
        std::this_thread::sleep_until(due);
        (common.json ? print_json_line : print_rows)(watched, Seconds(Clock::now() - start).count());
    }
}

}  // namespace heddle::cli
