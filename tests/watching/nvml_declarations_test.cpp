// Heddle's own declarations of NVML, against NVIDIA's.
#if __has_include(<nvml.h>)
#include <gtest/gtest.h>
#include <nvml.h>

#include "cuda/nvml_api.hpp"
#include "support/prototypes.hpp"

namespace heddle::cuda::nvml {
namespace {

TEST(NvmlDeclarations, HaveNvidiasConstants) {
    EXPECT_EQ(success, NVML_SUCCESS);
    EXPECT_EQ(sm_clock, NVML_CLOCK_SM);
    EXPECT_EQ(memory_clock, NVML_CLOCK_MEM);
    EXPECT_EQ(sm_activity_metric, unsigned{NVML_GPM_METRIC_SM_UTIL});
    EXPECT_EQ(Memory().version, nvmlMemory_v2);
    EXPECT_EQ(CounterSupport().version, unsigned{NVML_GPM_SUPPORT_VERSION});
    EXPECT_EQ(MetricQuery().version, unsigned{NVML_GPM_METRICS_GET_VERSION});
}

TEST(NvmlDeclarations, HaveNvidiasFields) {
    HEDDLE_EXPECT_FIELD(Utilisation, kernels_percent, nvmlUtilization_t, gpu);
    HEDDLE_EXPECT_FIELD(Memory, total, nvmlMemory_v2_t, total);
    HEDDLE_EXPECT_FIELD(Memory, used, nvmlMemory_v2_t, used);
    HEDDLE_EXPECT_FIELD(CounterSupport, is_supported, nvmlGpmSupport_t, isSupportedDevice);
    HEDDLE_EXPECT_FIELD(Metric, id, nvmlGpmMetric_t, metricId);
    HEDDLE_EXPECT_FIELD(Metric, result, nvmlGpmMetric_t, nvmlReturn);
    HEDDLE_EXPECT_FIELD(Metric, value, nvmlGpmMetric_t, value);
    HEDDLE_EXPECT_FIELD(MetricQuery, count, nvmlGpmMetricsGet_t, numMetrics);
    EXPECT_EQ(offsetof(MetricQuery, earlier), offsetof(nvmlGpmMetricsGet_t, sample1));
    EXPECT_EQ(offsetof(MetricQuery, later), offsetof(nvmlGpmMetricsGet_t, sample2));
    EXPECT_EQ(offsetof(MetricQuery, metrics), offsetof(nvmlGpmMetricsGet_t, metrics));
    EXPECT_EQ(sizeof(Utilisation), sizeof(nvmlUtilization_t));
    EXPECT_EQ(sizeof(CounterSupport), sizeof(nvmlGpmSupport_t));
    EXPECT_EQ(sizeof(Metric), sizeof(nvmlGpmMetric_t));
    EXPECT_GE(sizeof(MetricQuery), sizeof(nvmlGpmMetricsGet_t));
}

TEST(NvmlDeclarations, HaveNvidiasPrototypes) {
#define HEDDLE_EXPECT_PROTOTYPE(name, parameters) \
    EXPECT_TRUE(testing::has_prototype(Api().name, decltype(&::name){})) << #name;
    HEDDLE_NVML_FUNCTIONS(HEDDLE_EXPECT_PROTOTYPE)
    HEDDLE_EXPECT_PROTOTYPE(nvmlErrorString, ())
}

}  // namespace
}  // namespace heddle::cuda::nvml
#endif
