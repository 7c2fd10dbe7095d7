// A reduction often ends with one atomic for each block, and workers would queue for its cache line. So where nothing
// in the kernel can tell, a worker combines its blocks' operands, and the run time applies them after the last.
#pragma once

#include <llvm/IR/Instructions.h>

#include "vector/emit/turns.hpp"

namespace heddle::cpu::plugin {

/// Gives a place in BlockView::deferred to each atomic that may be put off.
void mark_deferrable_atomics(llvm::Function& kernel);

/// False, with nothing emitted, if the atomic has no such place.
bool emit_deferred(Lanes& lanes, Turns& turns, const llvm::AtomicRMWInst& atomic, Value* address, Value* operand);

}  // namespace heddle::cpu::plugin
