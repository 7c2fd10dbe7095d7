#pragma once

#include "core/device.hpp"

namespace heddle::cpu {

/// The host's processor. Its queues do each piece of work before they return, on up to units() threads.
core::Device& device();

}  // namespace heddle::cpu
