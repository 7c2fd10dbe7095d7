#pragma once

#include <string>
#include <vector>

namespace heddle::cpu::plugin {

/// The arguments of `clang -cc1` that stand for these flags of NVRTC's. Refuses one that would change the results in a
/// way that the CPU does not follow.
std::vector<std::string> clang_arguments(const std::vector<std::string>& flags);

}  // namespace heddle::cpu::plugin
