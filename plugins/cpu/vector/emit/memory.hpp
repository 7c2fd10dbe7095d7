// Loads, stores and atomics of a gang. None touches the address of a lane that is off.
#pragma once

#include "vector/emit/values.hpp"

namespace heddle::cpu::plugin {

/// For an address that is not uniform.
Value* emit_load(Values& values, const llvm::LoadInst& load);
void emit_store(Values& values, const llvm::StoreInst& store);
/// Only of lanes that lie close together.
void emit_prefetch(Values& values, const llvm::CallInst& call);
/// Null if nothing uses the old value.
Value* emit_atomic(Values& values, const llvm::AtomicRMWInst& atomic);

}  // namespace heddle::cpu::plugin
