// What Heddle uses of NVML, the driver's management library. tests/watching checks it against NVIDIA's header.
#pragma once

#include <array>

struct nvmlDevice_st;
struct nvmlGpmSample_st;

namespace heddle::cuda::nvml {

using Result = int;
using Device = nvmlDevice_st*;
using Counters = nvmlGpmSample_st*;

constexpr Result success = 0;
constexpr int sm_clock = 1;
constexpr int memory_clock = 2;
constexpr unsigned sm_activity_metric = 2;

struct Utilisation {
    unsigned kernels_percent;
    unsigned memory_percent;
};

struct Memory {
    unsigned version = sizeof(Memory) | 2U << 24U;
    unsigned long long total = 0;
    unsigned long long reserved = 0;
    unsigned long long free = 0;
    unsigned long long used = 0;
};

struct CounterSupport {
    unsigned version = 1;
    unsigned is_supported = 0;
};

struct Metric {
    unsigned id;
    Result result;
    double value;
    std::array<char*, 3> names;
};

struct MetricQuery {
    unsigned version = 1;
    unsigned count = 0;
    Counters earlier = nullptr;
    Counters later = nullptr;
    /// NVIDIA lengthens this array from release to release under the same version, so there is room to spare.
    std::array<Metric, 2048> metrics{};
};

// clang-format off
#define HEDDLE_NVML_FUNCTIONS(X)                                 \
    X(nvmlInit_v2, ())                                           \
    X(nvmlShutdown, ())                                          \
    X(nvmlDeviceGetHandleByUUID, (const char*, Device*))         \
    X(nvmlDeviceGetUtilizationRates, (Device, Utilisation*))     \
    X(nvmlDeviceGetMemoryInfo_v2, (Device, Memory*))             \
    X(nvmlDeviceGetClockInfo, (Device, int, unsigned*))          \
    X(nvmlDeviceGetPowerUsage, (Device, unsigned*))              \
    X(nvmlGpmQueryDeviceSupport, (Device, CounterSupport*))      \
    X(nvmlGpmSampleAlloc, (Counters*))                           \
    X(nvmlGpmSampleFree, (Counters))                             \
    X(nvmlGpmSampleGet, (Device, Counters))                      \
    X(nvmlGpmMetricsGet, (MetricQuery*))
// clang-format on

struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HEDDLE_DECLARE(name, parameters) Result(*name) parameters = nullptr;
    HEDDLE_NVML_FUNCTIONS(HEDDLE_DECLARE)
#undef HEDDLE_DECLARE
    const char* (*nvmlErrorString)(Result) = nullptr;
};

}  // namespace heddle::cuda::nvml
