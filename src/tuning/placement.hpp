// Decides which queue runs a built-in.
#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>

#include "core/array.hpp"
#include "core/device.hpp"
#include "tuning/choice.hpp"

namespace heddle::tuning {

/// What a built-in expects a call on host arrays to cost.
struct Cost {
    double cpu_seconds = 0;  ///< On one thread, apart from what both devices spend alike.
    double gpu_seconds = 0;  ///< With the data on the GPU.
};

struct Placement {
    core::Device* device = nullptr;
    std::uint32_t units = 0;
    const char* reason = "";
    const char* candidate = "";
};

/// Does the job on the queue that it is given, and names the candidate that ran.
using Job = std::function<const char*(core::Queue&)>;

/// Runs `job` on `requested`, or if that is null where `auto` sends it, after the work that is queued on the buffers
/// among `arrays`. Refuses a buffer of another device. A selector may time `job` on each device first.
Placement run_placed(const Task& task, core::Queue* requested, std::initializer_list<const core::Array*> arrays,
                     const Cost& cost, const Job& job);

}  // namespace heddle::tuning
