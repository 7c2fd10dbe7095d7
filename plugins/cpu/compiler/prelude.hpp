#pragma once

#include <string_view>

namespace heddle::cpu::plugin {

/// headers/prelude.cuh as the build precompiled it, for a standard such as "c++17". Empty for any other.
std::string_view precompiled_prelude(std::string_view standard);

}  // namespace heddle::cpu::plugin
