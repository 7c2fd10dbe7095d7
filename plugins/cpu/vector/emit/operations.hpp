#pragma once

#include "vector/emit/values.hpp"

namespace heddle::cpu::plugin {

/// Arithmetic, and calls of a library, for all lanes. Null for a call that gives nothing.
Value* emit_vector(Values& values, const llvm::Instruction& instruction);

/// The instruction as it is, for one lane after another.
Value* emit_by_lane(Values& values, const llvm::Instruction& instruction);

}  // namespace heddle::cpu::plugin
