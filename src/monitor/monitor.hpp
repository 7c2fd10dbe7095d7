#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>

#include "core/device.hpp"
#include "core/load.hpp"
#include "cuda/nvml.hpp"
#include "monitor/system.hpp"

namespace heddle::monitor {

/// Reads a device's load from wherever that kind of device reports it.
class Monitor {
public:
    /// `root` holds proc/ and sys/.
    explicit Monitor(const core::DeviceInfo& device, std::filesystem::path root = "/");

    const std::string& source() const { return source_; }
    /// Why a source that was expected cannot be read, or nothing.
    const std::string& problem() const { return problem_; }

    core::Load sample();

private:
    core::Load sample_cpu();
    core::Load sample_gpu();

    std::filesystem::path root_;
    std::string source_;
    std::string problem_;

    std::mutex mutex_;
    std::optional<CpuTicks> ticks_;
    std::optional<double> cpu_busy_;
    std::optional<cuda::NvmlGpu> nvml_;
    bool is_tegra_ = false;
    std::filesystem::path jetson_folder_;
};

}  // namespace heddle::monitor
