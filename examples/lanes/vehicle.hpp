// Six cameras and a background job, in three scenarios.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "road.hpp"

namespace lanes {

struct Driving {
    const char* name;
    std::size_t cameras;
};

inline constexpr std::array<Driving, 3> drivings{{{"motorway", 1}, {"town", 3}, {"parking", 6}}};
inline constexpr const char* background = "mapping";

struct Timing {
    double period_ms;
    double deadline_ms;
};

enum class Sharing : std::uint8_t { planned, plain_streams };

struct Camera {
    std::string name;
    std::optional<Finder> finder{};
    std::uint64_t frames = 0;
    bool is_in_order = true;
    double worst_error = 0;  ///< In pixels.
    Lane latest{};
    const Shot* latest_shot = nullptr;
};

/// The median time from when a frame is due until its lane is on the host, with the device to itself.
double idle_latency_ms(const heddle::Device& device, const std::vector<Shot>& shots, double period_ms, int frames);

class Vehicle {
public:
    /// Plans the scenarios, or replays them if HEDDLE_PLAN says so. `shots` must outlive it.
    Vehicle(const heddle::Device& device, const std::vector<Shot>& shots, Timing timing, Sharing sharing,
            std::uint32_t trial_frames = 0);

    /// Goes round the scenarios, until the cameras have had at least that many frames.
    void drive(std::uint64_t frames, int switches);

    const heddle::Scenarios& scenarios() const { return scenarios_; }
    const std::deque<Camera>& cameras() const { return cameras_; }

private:
    void add_camera(const heddle::Device& device, const heddle::Module& module, const std::vector<Shot>& shots,
                    const char* name);
    void add_background(const heddle::Device& device);

    Timing timing_;
    Sharing sharing_;
    std::deque<Camera> cameras_;
    heddle::Kernel churn_;
    heddle::Buffer<float> churned_;
    heddle::Scenarios scenarios_;  ///< Last, so that its threads end before what they use.
};

}  // namespace lanes
