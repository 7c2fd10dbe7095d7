// The lane example under its planned mapping, and the same load on plain streams.
#include <cstdlib>

#include "lanes/vehicle.hpp"
#include "support/bench.hpp"

namespace heddle::bench {
namespace {

constexpr std::uint64_t frames = 10'000;
constexpr int switches = 100;
constexpr double period_ms = 4;

void print_mappings(const lanes::Vehicle& vehicle) {
    for (const lanes::Driving& driving : lanes::drivings) {
        std::string units;
        for (std::size_t index = 0; index < driving.cameras; ++index) {
            const auto place = vehicle.scenarios().assignment(driving.name, vehicle.cameras()[index].name);
            units += fmt::format(" {} (#{})", place.units, place.partition);
        }
        Suite::print(fmt::format("lanes, {}: SMs of the cameras{}, of the background {}", driving.name, units,
                                 vehicle.scenarios().assignment(driving.name, lanes::background).units));
    }
}

void drive(Suite& suite, lanes::Vehicle& vehicle, const std::string& work, bool has_target) {
    const double seconds = seconds_of([&] { vehicle.drive(frames, switches); });
    heddle_latency all{};
    double worst_error = 0;
    for (const lanes::Camera& camera : vehicle.cameras()) {
        const heddle_latency latency = vehicle.scenarios().latency(camera.name);
        suite.check(camera.is_in_order && camera.frames == latency.frames && camera.worst_error <= 5, work);
        all = {all.frames + latency.frames, all.missed + latency.missed, std::max(all.median_ms, latency.median_ms),
               std::max(all.p99_ms, latency.p99_ms), std::max(all.worst_ms, latency.worst_ms)};
        worst_error = std::max(worst_error, camera.worst_error);
    }
    const double held = 100 - (100 * static_cast<double>(all.missed) / static_cast<double>(all.frames));
    const char* verdict = held >= 99 ? ", target 99%: met" : ", target 99%: NOT MET";
    Suite::print(
        fmt::format("{:<48} {:.2f}% of {} deadlines held{}", work, held, all.frames, has_target ? verdict : ""));
    Suite::print(fmt::format(
        "    slowest camera: median {}, 99th percentile {}; worst error {:.1f} px; front camera: {} frames in {:.0f} "
        "periods; background: {:.0f} frames a second",
        format_seconds(all.median_ms / 1e3), format_seconds(all.p99_ms / 1e3), worst_error,
        vehicle.cameras().front().frames, seconds * 1e3 / period_ms,
        static_cast<double>(vehicle.scenarios().latency(lanes::background).frames) / seconds));
}

void rows(Suite& suite) {
    if (!suite.wants("lanes") || !Suite::has_gpu()) {
        return;
    }
    const Device gpu = Device::gpu();
    const std::vector<lanes::Shot> shots = lanes::film(gpu, 32);
    const double idle_ms = lanes::idle_latency_ms(gpu, shots, period_ms, 500);
    const lanes::Timing timing{period_ms, 2 * idle_ms};
    Suite::print(fmt::format("lanes: {} on an idle GPU, so the deadline is {}", format_seconds(idle_ms / 1e3),
                             format_seconds(timing.deadline_ms / 1e3)));
    lanes::Vehicle plain(gpu, shots, timing, lanes::Sharing::plain_streams);
    drive(suite, plain, "lanes on plain streams", false);
    lanes::Vehicle planned(gpu, shots, timing, lanes::Sharing::planned);
    print_mappings(planned);
    drive(suite, planned, "lanes under the planned mapping", true);
}

}  // namespace
}  // namespace heddle::bench

int main(int argc, char** argv) {
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);  // As the example does.
    return heddle::bench::run(argc, argv, heddle::bench::rows);
}
