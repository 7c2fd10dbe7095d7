#include "tuning/auto_choice.hpp"

#include <vector>

#include "cpu/backend.hpp"
#include "cuda/backend.hpp"
#include "tuning/selector.hpp"

namespace heddle::tuning {

core::Device& choose_device(Selector& selector, Task task, core::Device* gpu, bool is_gpu_first,
                            std::uint64_t copied_bytes, const std::function<void(core::Queue&)>& job) {
    // A plan that was recorded with the CPU named serves `auto` too where there is nothing else.
    if (gpu == nullptr && selector.replays_a_plan_without(task.name)) {
        return cpu::device();
    }
    std::vector<core::Device*> devices{&cpu::device()};
    if (gpu != nullptr) {
        devices.insert(is_gpu_first ? devices.begin() : devices.end(), gpu);
    }
    std::vector<Way> ways;
    ways.reserve(devices.size());
    for (const core::Device* device : devices) {
        ways.push_back(device == gpu ? Way{"gpu", "", copied_bytes} : Way{"cpu", "", 0});
    }
    if (job) {
        task.trial = [&](std::size_t way) { job(*devices[way]->default_queue()); };
    }
    const core::DeviceInfo& machine = (gpu != nullptr ? *gpu : cpu::device()).info();
    // With no job there is no queue yet, and the one that follows may have a size that other machines have too.
    return *devices[choose_way(selector, task, machine.architecture, job ? machine.units : 0, ways)];
}

core::Device* usable_gpu() {
    try {
        return cuda::device_count() == 0 ? nullptr : &cuda::device(0);
    } catch (const core::Error&) {
        return nullptr;
    }
}

}  // namespace heddle::tuning
