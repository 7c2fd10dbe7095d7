#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "core/load.hpp"
#include "core/process.hpp"
#include "cuda/nvml_api.hpp"

namespace heddle::cuda {

/// One GPU's load, as NVML tells it. One thread at a time may use it.
class NvmlGpu {
public:
    /// By UUID, since NVML numbers GPUs in its own way and ignores CUDA_VISIBLE_DEVICES.
    explicit NvmlGpu(const std::string& uuid);
    NvmlGpu(const NvmlGpu&) = delete;
    NvmlGpu& operator=(const NvmlGpu&) = delete;
    ~NvmlGpu();

    /// Why there will be no figures at all. Empty if NVML has the GPU.
    const std::string& problem() const { return problem_; }

    core::Load sample();

private:
    std::string open(const std::string& uuid);
    void start_counters();
    void update_sm_activity();

    const std::uint32_t generation_ = core::fork_generation();
    nvml::Api api_;
    bool is_started_ = false;
    nvml::Device device_ = nullptr;
    std::string problem_;

    nvml::Counters earlier_ = nullptr;
    nvml::Counters later_ = nullptr;
    bool has_earlier_ = false;
    std::chrono::steady_clock::time_point counted_at_;
    std::optional<double> sm_activity_;
};

}  // namespace heddle::cuda
