#pragma once

#include <memory>

#include "core/compiler.hpp"

namespace heddle::cpu {

/// Its images are object files for this processor.
std::shared_ptr<const core::Compiler> make_compiler();

}  // namespace heddle::cpu
