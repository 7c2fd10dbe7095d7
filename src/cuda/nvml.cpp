#include "cuda/nvml.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "core/os/library.hpp"
#include "cuda/driver.hpp"
#include "cuda/installation.hpp"

namespace heddle::cuda {
namespace {

using namespace std::chrono_literals;

/// The GPU refreshes its counters at this rate, so samples that are closer give nonsense.
constexpr auto counter_period = 100ms;

/// An old or a Jetson's NVML lacks some functions, which then count as not supported.
template <class... Parameters, class... Args>
bool succeeds(nvml::Result (*function)(Parameters...), Args... args) {
    return function != nullptr && function(args...) == nvml::success;
}

}  // namespace

NvmlGpu::NvmlGpu(const std::string& uuid) {
    problem_ = open(uuid);
    if (problem_.empty()) {
        start_counters();
    }
}

NvmlGpu::~NvmlGpu() {
    if (!is_started_ || generation_ != core::fork_generation()) {
        return;
    }
    for (nvml::Counters counters : {earlier_, later_}) {
        if (counters != nullptr) {
            succeeds(api_.nvmlGpmSampleFree, counters);
        }
    }
    succeeds(api_.nvmlShutdown);
}

std::string NvmlGpu::open(const std::string& uuid) {
    // Never closed, since the program may use it too. Starts and shutdowns are counted by NVML.
    const core::OpenedLibrary library = core::open_system_library(installation.nvml);
    if (library.handle == nullptr) {
        return fmt::format("NVML does not load: {}. {}", library.problem, installation.nvml_remedy);
    }
#define HEDDLE_FIND(name, parameters) \
    api_.name = reinterpret_cast<decltype(api_.name)>(core::symbol_in(library.handle, #name));
    HEDDLE_NVML_FUNCTIONS(HEDDLE_FIND)
    HEDDLE_FIND(nvmlErrorString, ())
#undef HEDDLE_FIND
    if (api_.nvmlInit_v2 == nullptr || api_.nvmlDeviceGetHandleByUUID == nullptr || api_.nvmlErrorString == nullptr) {
        return fmt::format("{} lacks NVML's basic functions. Install NVIDIA's driver again.", installation.nvml);
    }
    if (const nvml::Result result = api_.nvmlInit_v2(); result != nvml::success) {
        return fmt::format("NVML does not start: {}. See whether nvidia-smi works.", api_.nvmlErrorString(result));
    }
    is_started_ = true;
    const nvml::Result result = api_.nvmlDeviceGetHandleByUUID(("GPU-" + uuid).c_str(), &device_);
    if (result != nvml::success && !succeeds(api_.nvmlDeviceGetHandleByUUID, ("MIG-" + uuid).c_str(), &device_)) {
        return fmt::format("NVML does not give GPU-{}: {}. See whether nvidia-smi -L lists it.", uuid,
                           api_.nvmlErrorString(result));
    }
    return {};
}

void NvmlGpu::start_counters() {
    nvml::CounterSupport support;
    if (succeeds(api_.nvmlGpmQueryDeviceSupport, device_, &support) && support.is_supported != 0 &&
        succeeds(api_.nvmlGpmSampleAlloc, &earlier_) && succeeds(api_.nvmlGpmSampleAlloc, &later_)) {
        update_sm_activity();
    }
}

void NvmlGpu::update_sm_activity() {
    if (later_ == nullptr || (has_earlier_ && std::chrono::steady_clock::now() - counted_at_ <= counter_period)) {
        return;
    }
    sm_activity_.reset();
    const bool has_later = succeeds(api_.nvmlGpmSampleGet, device_, later_);
    counted_at_ = std::chrono::steady_clock::now();
    if (has_earlier_ && has_later) {
        const auto query = std::make_unique<nvml::MetricQuery>();
        query->count = 1;
        query->earlier = earlier_;
        query->later = later_;
        nvml::Metric& metric = query->metrics[0];
        metric.id = nvml::sm_activity_metric;
        if (succeeds(api_.nvmlGpmMetricsGet, query.get()) && metric.result == nvml::success &&
            std::isfinite(metric.value)) {
            sm_activity_ = std::clamp(metric.value / 100, 0.0, 1.0);
        }
    }
    std::swap(earlier_, later_);
    has_earlier_ = has_later;
}

core::Load NvmlGpu::sample() {
    if (!problem_.empty()) {
        return {};
    }
    if (generation_ != core::fork_generation()) {
        refuse_forked_child();
    }
    update_sm_activity();
    core::Load load{.sm_activity = sm_activity_};
    if (nvml::Utilisation rates{}; succeeds(api_.nvmlDeviceGetUtilizationRates, device_, &rates)) {
        load.busy = rates.kernels_percent / 100.0;
    }
    if (nvml::Memory memory; succeeds(api_.nvmlDeviceGetMemoryInfo_v2, device_, &memory)) {
        load.memory_used_bytes = static_cast<double>(memory.used);
        load.memory_bytes = static_cast<double>(memory.total);
    }
    if (unsigned megahertz = 0; succeeds(api_.nvmlDeviceGetClockInfo, device_, nvml::sm_clock, &megahertz)) {
        load.clock_mhz = megahertz;
    }
    if (unsigned megahertz = 0; succeeds(api_.nvmlDeviceGetClockInfo, device_, nvml::memory_clock, &megahertz)) {
        load.memory_clock_mhz = megahertz;
    }
    if (unsigned milliwatts = 0; succeeds(api_.nvmlDeviceGetPowerUsage, device_, &milliwatts)) {
        load.watts = milliwatts / 1000.0;
    }
    return load;
}

}  // namespace heddle::cuda
