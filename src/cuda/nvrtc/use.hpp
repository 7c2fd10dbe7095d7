#pragma once

#include "core/fork_gate.hpp"

namespace heddle::cuda {

/// A thread holds a pass while it is inside NVRTC.
inline constinit core::ForkGate nvrtc_gate("NVRTC");

}  // namespace heddle::cuda
