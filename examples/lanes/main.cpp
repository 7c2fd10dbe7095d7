// Finds lanes with one, three and six cameras, beside a job that would fill the device, and switches as it drives.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "vehicle.hpp"

namespace {

double worst_error(const heddle::Device& device, const std::vector<lanes::Shot>& shots) {
    const lanes::Finder finder(device.compile(lanes::Finder::source()), device);
    double worst = 0;
    for (const lanes::Shot& shot : shots) {
        worst = std::max(worst, lanes::error_of(finder.find(shot.picture), shot.truth));
    }
    return worst;
}

void print_mappings(const lanes::Vehicle& vehicle) {
    std::puts("scenario  workload     partition  units  cores");
    for (const lanes::Driving& driving : lanes::drivings) {
        for (std::size_t index = 0; index <= driving.cameras; ++index) {
            const std::string name = index < driving.cameras ? vehicle.cameras()[index].name : lanes::background;
            const heddle_assignment_info place = vehicle.scenarios().assignment(driving.name, name);
            std::printf("%-9s %-12s %9u %6u %6u\n", driving.name, name.c_str(), place.partition, place.units,
                        place.cores);
        }
    }
}

void print_cameras(const lanes::Vehicle& vehicle) {
    std::puts("\ncamera       frames  missed  median ms  99% ms  worst error");
    for (const lanes::Camera& camera : vehicle.cameras()) {
        const heddle_latency latency = vehicle.scenarios().latency(camera.name);
        std::printf("%-12s %6llu %7llu %10.3f %7.3f %9.1f px\n", camera.name.c_str(),
                    static_cast<unsigned long long>(latency.frames), static_cast<unsigned long long>(latency.missed),
                    latency.median_ms, latency.p99_ms, camera.worst_error);
    }
}

}  // namespace

int main(int argc, char** argv) try {
    char* end = nullptr;
    const double period_ms = std::strtod(argc == 3 ? argv[2] : "40", &end);
    if (argc < 2 || argc > 3 || *end != 0 || std::isnan(period_ms) || period_ms < 1) {
        static_cast<void>(
            std::fputs("Usage: heddle-lanes PICTURE.bmp [PERIOD], where PERIOD is 1 or more milliseconds\n", stderr));
        return 2;
    }
    // Streams that share one of the GPU's 8 default connections wait for each other, even in separate partitions.
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "32", 0);
    const heddle::Device device = heddle::Device::best();
    std::printf("A frame comes every %g ms, and is due by the next. The device is %s.\n", period_ms,
                device.info().name);

    const std::vector<lanes::Shot> shots = lanes::film(device, 32);
    const double error = worst_error(device, shots);
    std::printf("In %zu frames, the lines found are within %.1f px of the true ones.\n\n", shots.size(), error);

    const auto frames_a_second = static_cast<std::uint32_t>(std::ceil(1000 / period_ms));
    lanes::Vehicle vehicle(device, shots, {period_ms, period_ms}, lanes::Sharing::planned, frames_a_second);
    print_mappings(vehicle);
    vehicle.drive(std::uint64_t{10} * frames_a_second, 5);
    print_cameras(vehicle);

    const lanes::Camera& front = vehicle.cameras().front();
    lanes::save(argv[1], front.latest_shot->picture, front.latest);
    const auto is_right = [](const lanes::Camera& camera) { return camera.is_in_order && camera.worst_error <= 5; };
    return error <= 5 && std::ranges::all_of(vehicle.cameras(), is_right) ? 0 : 1;
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
