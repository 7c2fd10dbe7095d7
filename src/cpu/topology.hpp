#pragma once

#include <cstdint>
#include <vector>

namespace heddle::cpu {

/// The system's numbers of the threads that this one may run on, with those of one core side by side. The list starts
/// at the core that it is on now, so that processes which each take a few do not all take the same.
std::vector<std::uint32_t> allowed_cpus();

}  // namespace heddle::cpu
