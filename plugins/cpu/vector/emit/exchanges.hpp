// What the lanes of a warp learn of one another. Each result is a base if the call is uniform, and otherwise a vector.
#pragma once

#include "vector/emit/values.hpp"

namespace heddle::cpu::plugin {

Value* emit_shuffle(Values& values, const llvm::CallInst& call);
Value* emit_ballot(Values& values, const llvm::CallInst& call);

/// A bit for each lane that is on and in which `predicate` is not zero.
Value* emit_votes(Values& values, const Value* predicate);

}  // namespace heddle::cpu::plugin
