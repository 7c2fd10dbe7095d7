#pragma once

#include <string_view>

#include "core/frontend.hpp"

namespace heddle::cuda {

/// Lists in `translation` the kernels and variables that `ptx` defines, and the variables that each kernel can reach.
void read_symbols(std::string_view ptx, core::Translation& translation);

}  // namespace heddle::cuda
