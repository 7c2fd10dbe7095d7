#include "tuning/placement.hpp"

#include <algorithm>
#include <atomic>

#include "core/error.hpp"
#include "core/notice.hpp"
#include "core/process.hpp"
#include "core/thread_pool.hpp"
#include "cpu/backend.hpp"
#include "cuda/backend.hpp"
#include "tuning/auto_choice.hpp"
#include "tuning/devices.hpp"
#include "tuning/selector.hpp"

namespace heddle::tuning {
namespace {

// Measured on an H200 with 16 host cores. Near the crossing the two devices take alike, so rough figures will do.
constexpr double gpu_start_seconds = 0.35;
constexpr double copied_bytes_per_thread_second = 5e9;
constexpr double bus_bytes_per_second = 35e9;
// Waking threads and merging their parts takes about this, so more of them make no job shorter.
constexpr double least_seconds_per_thread = 400e-6;

/// What a started GPU would have saved so far.
core::PerProcess<std::atomic<double>> forgone_seconds;

/// If each array that is given had `cells` elements.
std::uint64_t bytes_of(Arrays arrays, std::uint64_t cells) {
    std::uint64_t bytes = 0;
    for (const core::Array* array : arrays) {
        bytes += cells * array->element.size;
    }
    return bytes;
}

/// By a GPU that has started. At most 0 if the CPU should finish first.
double seconds_saved(Arrays arrays, std::uint64_t cells, const Cost& cost) {
    const double cpu_seconds = static_cast<double>(cells) * cost.cpu_seconds_per_cell;
    const double gpu_seconds = cost.gpu_seconds_per_call + (static_cast<double>(cells) * cost.gpu_seconds_per_cell);
    if (cpu_seconds <= gpu_seconds) {
        return 0;
    }
    const double threads = cpu::device().info().units;
    const double on_cpu = cpu_seconds / std::clamp(cpu_seconds / least_seconds_per_thread, 1.0, threads);
    const double copy_speed = std::min(bus_bytes_per_second, threads * copied_bytes_per_thread_second);
    return on_cpu - gpu_seconds - (static_cast<double>(bytes_of(arrays, cells)) / copy_speed);
}

/// Null if the GPU should finish first.
const char* reason_for_cpu(Arrays arrays, std::uint64_t cells, const Cost& cost) {
    const double saving = seconds_saved(arrays, cells, cost);
    if (saving <= 0) {
        return "the data is on the host, and the CPU should finish before a GPU had copied and processed it";
    }
    // Many calls together repay a start that none would alone.
    if (!cuda::is_warm() && forgone_seconds.get().fetch_add(saving) + saving <= gpu_start_seconds) {
        return "the data is on the host, and the CPU should finish before a GPU had started";
    }
    return cuda::device_count() == 0 ? "no GPU is usable" : nullptr;
}

/// Whether the CPU could succeed where the GPU failed.
bool is_the_devices_fault(const core::Error& error) {
    switch (error.status()) {
        case HEDDLE_ERROR_NO_DEVICE:
        case HEDDLE_ERROR_NO_COMPILER:
        case HEDDLE_ERROR_COMPILE:
        case HEDDLE_ERROR_OUT_OF_MEMORY:
        case HEDDLE_ERROR_DEVICE:
        case HEDDLE_ERROR_FAULT: return true;
        default: return false;
    }
}

core::Device& ask_for_device(Selector& selector, Task task, core::Device* gpu, Arrays arrays, const Cost& cost,
                             const Job& job) {
    const std::string name = fmt::format("auto for {}", task.name);
    task.name = name.c_str();
    task.result = job.result;
    const auto trial = [&](core::Queue& queue) {
        try {
            job.run(queue, true);
        } catch (const core::Error& error) {
            // What ends the tuning on one device only drops that device here.
            if (is_the_devices_fault(error)) {
                throw core::Error(error);
            }
            throw FatalError(error.status(), error.what(), error.log());
        }
    };
    const std::uint64_t cells = task.largest_size();
    return choose_device(selector, task, gpu, seconds_saved(arrays, cells, cost) > gpu_start_seconds,
                         bytes_of(arrays, cells), trial);
}

}  // namespace

void order_after_buffers(const char* name, core::Queue& queue, Arrays arrays) {
    for (const core::Array* array : arrays) {
        if (array->buffer == nullptr || array->buffer->queue.get() == &queue) {
            continue;
        }
        core::Queue& owner = *array->buffer->queue;
        if (&owner.device() != &queue.device()) {
            core::fail(HEDDLE_ERROR_ARGUMENT,
                       "Cannot run {} on {} with a buffer of {}. Download the buffer, or run on its device.", name,
                       queue.device().info().id, owner.device().info().id);
        }
        queue.after(*owner.record());
    }
}

Placement run_placed(const Task& task, core::Queue* requested, Arrays arrays, const Cost& cost, const Job& job) {
    const char* name = task.name;
    const auto run_on = [&](core::Queue& queue, const char* reason) {
        const core::Team::Scope scope(queue.team());
        order_after_buffers(name, queue, arrays);
        return Placement{&queue.device(), queue.units(), reason, job.run(queue, false)};
    };
    if (requested != nullptr) {
        return run_on(*requested, "it was asked for");
    }
    for (const core::Array* array : arrays) {
        if (array->buffer != nullptr) {
            return run_on(*array->buffer->queue, "the data is already there");
        }
    }
    if (core::Device* named = device_from_environment()) {
        return run_on(*named->default_queue(), "HEDDLE_DEVICE names it");
    }
    if (const std::shared_ptr<Selector> selector = deciding_selector()) {
        core::Device* gpu = usable_gpu();
        const auto choose = [&]() -> std::size_t {
            return &ask_for_device(*selector, task, gpu, arrays, cost, job) == gpu ? 1 : 0;
        };
        // No queue has 0 units, so this is not taken for the GPU's own choice.
        const bool is_on_gpu = recall_or(selector, task, gpu, 0, std::cref(choose)) == 1;
        return run_on(*(gpu != nullptr && is_on_gpu ? *gpu : cpu::device()).default_queue(),
                      gpu == nullptr ? "no GPU is usable" : "the selector or the plan chose it");
    }
    if (const char* reason = reason_for_cpu(arrays, task.problem_size, cost)) {
        return run_on(*cpu::device().default_queue(), reason);
    }
    try {
        return run_on(*cuda::device(0).default_queue(), "the data is large enough to repay its copy to the GPU");
    } catch (const core::Error& error) {
        if (!is_the_devices_fault(error)) {
            throw;
        }
        core::notice(fmt::format("Running {} on the CPU, because the GPU could not. {}", name, error.what()));
    }
    return run_on(*cpu::device().default_queue(), "the GPU could not do the job");
}

}  // namespace heddle::tuning
