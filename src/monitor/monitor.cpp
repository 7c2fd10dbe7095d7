#include "monitor/monitor.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>
#include <vector>

namespace heddle::monitor {
namespace {

/// TX2, Xavier, Orin, and Thor under both its numbers. A card beside one must not be given the board's figures.
constexpr auto tegra_architectures = std::to_array<std::string_view>({"sm_62", "sm_72", "sm_87", "sm_101", "sm_110"});

void fill_gaps(core::Load& load, const core::Load& more) {
    for (const auto figure :
         {&core::Load::busy, &core::Load::memory_used_bytes, &core::Load::memory_bytes, &core::Load::clock_mhz}) {
        if (!(load.*figure)) {
            load.*figure = more.*figure;
        }
    }
}

}  // namespace

Monitor::Monitor(const core::DeviceInfo& device, std::filesystem::path root) : root_(std::move(root)) {
    if (device.kind == HEDDLE_DEVICE_CPU) {
        ticks_ = cpu_ticks(root_);
        source_ = host_source;
        problem_ = ticks_ ? "" : ticks_problem;
        return;
    }
    nvml_.emplace(device.uuid);
    is_tegra_ = std::ranges::count(tegra_architectures, device.architecture) != 0;
    std::vector<std::string_view> sources;
    if (nvml_->problem().empty()) {
        sources.emplace_back("NVML");
    }
    if (is_tegra_) {
        jetson_folder_ = jetson_gpu_folder(root_);
        sources.emplace_back(jetson_folder_.empty() ? "/proc" : "sysfs, /proc");
    }
    source_ = sources.empty() ? "nothing" : fmt::to_string(fmt::join(sources, ", "));
    // Older JetPacks have no NVML, and need none.
    problem_ = jetson_folder_.empty() ? nvml_->problem() : "";
}

core::Load Monitor::sample() {
    const std::scoped_lock lock(mutex_);
    return nvml_ ? sample_gpu() : sample_cpu();
}

core::Load Monitor::sample_cpu() {
    const std::optional<CpuTicks> now = cpu_ticks(root_);
    // Within one tick, the last figure stands.
    if (!now || !ticks_ || now->all != ticks_->all) {
        cpu_busy_.reset();
        if (now && ticks_ && now->all > ticks_->all && now->busy >= ticks_->busy) {
            const auto busy = static_cast<double>(now->busy - ticks_->busy);
            cpu_busy_ = std::min(busy / static_cast<double>(now->all - ticks_->all), 1.0);
        }
        ticks_ = now;
    }
    core::Load load = host_memory(root_);
    load.busy = cpu_busy_;
    return load;
}

core::Load Monitor::sample_gpu() {
    core::Load load = nvml_->sample();
    if (!jetson_folder_.empty()) {
        fill_gaps(load, jetson_load(jetson_folder_));
    }
    if (is_tegra_) {
        fill_gaps(load, host_memory(root_));  // It has none of its own.
    }
    return load;
}

}  // namespace heddle::monitor
