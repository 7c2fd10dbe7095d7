// Loads and stores of whole structs, such as those that merge_fields makes.
#pragma once

#include "vector/emit/values.hpp"

namespace heddle::cpu::plugin {

Value* emit_struct_load(Values& values, const llvm::LoadInst& load);
void emit_struct_store(Values& values, const llvm::StoreInst& store);

}  // namespace heddle::cpu::plugin
