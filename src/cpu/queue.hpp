#pragma once

#include <memory>

#include "core/device.hpp"

namespace heddle::cpu {

/// It does each piece of work before it returns. With no team, it runs on any `units` threads.
std::shared_ptr<core::Queue> make_queue(std::uint32_t units, std::shared_ptr<const core::Team> team = nullptr);

}  // namespace heddle::cpu
