#include "vehicle.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <thread>
#include <utility>

namespace lanes {
namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr std::array camera_names{"front", "front left", "front right", "rear", "rear left", "rear right"};

}  // namespace

double idle_latency_ms(const heddle::Device& device, const std::vector<Shot>& shots, double period_ms, int frames) {
    const Finder finder(device.compile(Finder::source()), device);
    const heddle::Scenarios alone(device);
    const auto find = [&](const heddle::Queue&, std::uint64_t frame) {
        finder.find(shots[frame % shots.size()].picture);
    };
    alone.add_workload({.name = "camera", .period_ms = period_ms, .run = find});
    alone.add_mapped("idle", {{0, {"camera"}}});
    alone.prepare();
    alone.start();
    std::this_thread::sleep_for(Milliseconds(frames * period_ms));
    alone.stop();
    return alone.latency("camera").median_ms;
}

Vehicle::Vehicle(const heddle::Device& device, const std::vector<Shot>& shots, Timing timing, Sharing sharing,
                 std::uint32_t trial_frames)
    : timing_(timing), sharing_(sharing), scenarios_(device, {.trial_frames = trial_frames}) {
    const heddle::Module module = device.compile(Finder::source());
    for (const char* name : camera_names) {
        add_camera(device, module, shots, name);
    }
    add_background(device);
    for (const Driving& driving : drivings) {
        std::vector<std::string> workloads(camera_names.begin(), camera_names.begin() + driving.cameras);
        workloads.emplace_back(background);
        if (sharing == Sharing::planned) {
            scenarios_.add(driving.name, workloads);
        } else {
            scenarios_.add_mapped(driving.name, {{0, workloads}});
        }
    }
    scenarios_.prepare();
}

/// The cameras' shutters are spread evenly over the period.
void Vehicle::add_camera(const heddle::Device& device, const heddle::Module& module, const std::vector<Shot>& shots,
                         const char* name) {
    const std::size_t index = cameras_.size();
    Camera& camera = cameras_.emplace_back(name);
    const auto find = [&camera, &shots, index](const heddle::Queue&, std::uint64_t frame) {
        const Shot& shot = shots[(frame + (5 * index)) % shots.size()];
        const Lane lane = camera.finder->find(shot.picture);
        if (frame != heddle::trial_frame) {
            camera.is_in_order &= frame == camera.frames++;
            camera.worst_error = std::max(camera.worst_error, error_of(lane, shot.truth));
            camera.latest = lane;
            camera.latest_shot = &shot;
        }
    };
    heddle::Queue queue =
        scenarios_.add_workload({.name = name,
                                 .period_ms = timing_.period_ms,
                                 .deadline_ms = timing_.deadline_ms,
                                 .offset_ms = timing_.period_ms * static_cast<double>(index) / camera_names.size(),
                                 .source = std::string(module.fingerprint()),
                                 .run = find});
    camera.finder.emplace(module, sharing_ == Sharing::planned ? std::move(queue) : device.create_queue());
}

void Vehicle::add_background(const heddle::Device& device) {
    const char* source =
#include "embedded/background.cu.inc"
        ;
    const std::uint64_t threads = std::uint64_t{64} * 256 * device.info().units;
    const int rounds = device.is_gpu() ? 20'000 : 500;
    const auto churn = [this, threads, rounds](const heddle::Queue&, std::uint64_t) {
        churn_.launch(heddle::Grid::cover(threads), churned_, rounds);
        churned_.queue().wait();
    };
    heddle::Queue queue = scenarios_.add_workload({.name = background, .source = source, .run = churn});
    churn_ = device.compile(source).kernel("churn");
    churned_ = heddle::Buffer<float>(sharing_ == Sharing::planned ? std::move(queue) : device.create_queue(), threads);
}

void Vehicle::drive(std::uint64_t frames, int switches) {
    std::size_t cameras_in_all = 0;
    for (int leg = 0; leg <= switches; ++leg) {
        cameras_in_all += drivings[leg % drivings.size()].cameras;
    }
    const double periods = std::ceil(static_cast<double>(frames) / static_cast<double>(cameras_in_all));
    scenarios_.switch_to(drivings[0].name);
    scenarios_.start();
    for (int leg = 1; leg <= switches + 1; ++leg) {
        // The fraction moves each switch to another point of the period.
        std::this_thread::sleep_for(Milliseconds((periods + 0.37) * timing_.period_ms));
        if (leg <= switches) {
            scenarios_.switch_to(drivings[leg % drivings.size()].name);
        }
    }
    scenarios_.stop();
}

}  // namespace lanes
