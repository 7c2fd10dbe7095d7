// The device that `auto` picks, as a choice for a selector.
#pragma once

#include <functional>

#include "core/device.hpp"
#include "tuning/choice.hpp"

namespace heddle::tuning {

/// `gpu` is null where none is usable. The choice point has the GPU's kind, or else the CPU's, so that a replay on a
/// machine that has lost its GPU fails. Trials call `job`; with none, the devices are not timed.
core::Device& choose_device(Selector& selector, Task task, core::Device* gpu, bool is_gpu_first,
                            std::uint64_t copied_bytes, const std::function<void(core::Queue&)>& job);

/// Null if there is none that works.
core::Device* usable_gpu();

}  // namespace heddle::tuning
