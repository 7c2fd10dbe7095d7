#pragma once

#include "cpu/plugin_interface.hpp"

namespace heddle::cpu::plugin {

/// Compiles a source that has host code twice, as Clang does for a GPU: first its kernels, and then the rest.
Program compile_program(const core::Unit& unit);

}  // namespace heddle::cpu::plugin
