#pragma once

#include "vector/analysis/divergence.hpp"
#include "vector/emit/values.hpp"

namespace heddle::cpu::plugin {

/// Emits the kernel twice, from where `values.lanes` stands. The full copy keeps the kernel's branches and runs while
/// all lanes agree on them. The masked copy visits each block that some lane is at, in the schedule's order, and hands
/// back to the full copy when the lanes are together again.
void emit_control(Values& values, const Divergence& divergence, bool has_partial_gangs);

}  // namespace heddle::cpu::plugin
