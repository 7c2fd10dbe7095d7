// An NVML for the two GPUs of tests/runtime's stand-in driver. The first reports everything. The second is a MIG
// instance, which reports only its memory. A variable named after a function, such as STAND_IN_nvmlInit_v2=18, makes
// that function fail.
#include <cstdlib>
#include <string>

#include "cuda/nvml_api.hpp"

using namespace heddle::cuda::nvml;

// NOLINTBEGIN(readability-identifier-naming)
struct nvmlDevice_st {
    bool is_instance;
};
struct nvmlGpmSample_st {
    int number;
};
// NOLINTEND(readability-identifier-naming)

namespace {

constexpr Result invalid_argument = 2;
constexpr Result not_supported = 3;
constexpr Result not_found = 6;

nvmlDevice_st whole{false};
nvmlDevice_st instance{true};
int samples = 0;

Result setting(const std::string& name) {
    const char* text = std::getenv(("STAND_IN_" + name).c_str());
    return text != nullptr ? std::atoi(text) : success;
}

}  // namespace

extern "C" {

Result nvmlInit_v2() {
    return setting(__func__);
}
Result nvmlShutdown() {
    return success;
}
const char* nvmlErrorString(Result /*result*/) {
    return "the stand-in's error";
}

Result nvmlDeviceGetHandleByUUID(const char* uuid, Device* device) {
    const std::string wanted = uuid;
    *device = wanted == "GPU-ab000000-0000-0000-0000-000000000000"   ? &whole
              : wanted == "MIG-ab010000-0000-0000-0000-000000000000" ? &instance
                                                                     : nullptr;
    return *device == nullptr ? not_found : setting(__func__);
}

Result nvmlDeviceGetUtilizationRates(Device device, Utilisation* rates) {
    *rates = {97, 5};
    return device->is_instance ? not_supported : success;
}
Result nvmlDeviceGetMemoryInfo_v2(Device /*device*/, Memory* memory) {
    memory->total = 80ULL << 30;
    memory->used = 3ULL << 29;
    return success;
}
Result nvmlDeviceGetClockInfo(Device device, int clock, unsigned* megahertz) {
    *megahertz = clock == sm_clock ? 1980 : 3201;
    return device->is_instance ? not_supported : success;
}
Result nvmlDeviceGetPowerUsage(Device device, unsigned* milliwatts) {
    *milliwatts = 123500;
    return device->is_instance ? not_supported : setting(__func__);
}

Result nvmlGpmQueryDeviceSupport(Device device, CounterSupport* support) {
    support->is_supported = device->is_instance ? 0 : 1;
    return success;
}
Result nvmlGpmSampleAlloc(Counters* counters) {
    *counters = new nvmlGpmSample_st{};
    return success;
}
Result nvmlGpmSampleFree(Counters counters) {
    delete counters;
    return success;
}
Result nvmlGpmSampleGet(Device /*device*/, Counters counters) {
    counters->number = ++samples;
    return setting(__func__);
}
Result nvmlGpmMetricsGet(MetricQuery* query) {
    Metric& metric = query->metrics[0];
    if (query->count != 1 || metric.id != sm_activity_metric || query->later->number != query->earlier->number + 1) {
        return invalid_argument;
    }
    metric.value = 12;
    metric.result = setting("metric");
    return success;
}
}
