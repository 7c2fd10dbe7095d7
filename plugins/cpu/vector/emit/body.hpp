#pragma once

#include "vector/emit/absences.hpp"
#include "vector/emit/values.hpp"

namespace heddle::cpu::plugin {

/// Emits what lies between a block's phis and its branch. False if the kernel stops there.
bool emit_body(Values& values, Absences& absences, const llvm::BasicBlock& block);

}  // namespace heddle::cpu::plugin
