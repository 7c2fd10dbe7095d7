// Decides which queue runs a built-in.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include "core/array.hpp"
#include "core/device.hpp"
#include "tuning/choice.hpp"

namespace heddle::tuning {

/// What a built-in expects a call on host arrays to cost.
struct Cost {
    double cpu_seconds_per_cell = 0;  ///< On one thread, apart from what both devices spend alike.
    double gpu_seconds_per_cell = 0;  ///< With the data on the GPU.
    double gpu_seconds_per_call = 0;
};

struct Placement {
    core::Device* device = nullptr;
    std::uint32_t units = 0;
    const char* reason = "";
    const char* candidate = "";
};

struct Job {
    /// Does the job on a queue, and names the candidate that ran. A trial is not the run that the caller waits for.
    std::function<const char*(core::Queue&, bool is_trial)> run;
    /// Bytes that stand for the last run's result.
    std::function<std::string()> result;
};

using Arrays = std::span<const core::Array* const>;

/// Makes the queue's later work wait for what is queued on the buffers among `arrays`. Refuses one of another device.
void order_after_buffers(const char* name, core::Queue& queue, Arrays arrays);

/// Runs `job` on `requested`, or if that is null where `auto` sends it, after the work that is queued on the buffers
/// among `arrays`. Refuses a buffer of another device. A selector may time `job` on each device first.
Placement run_placed(const Task& task, core::Queue* requested, Arrays arrays, const Cost& cost, const Job& job);

}  // namespace heddle::tuning
