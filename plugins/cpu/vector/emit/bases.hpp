// The scalar code that stands for an instruction whose value is stepped or likely.
#pragma once

#include "vector/emit/values.hpp"

namespace heddle::cpu::plugin {

Value* emit_base(Values& values, const llvm::Instruction& instruction);
Value* emit_flag(Values& values, const llvm::Instruction& instruction);

/// The instruction on other inputs. What it promised of the lanes that were on need not hold of these.
Value* emit_copy(Lanes& lanes, const llvm::Instruction& instruction, llvm::ArrayRef<Value*> inputs, llvm::Type* type);

}  // namespace heddle::cpu::plugin
