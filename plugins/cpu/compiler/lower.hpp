#pragma once

#include "compiler/survey.hpp"

namespace heddle::cpu::plugin {

/// Makes each kernel a function that runs one thread, and leaves only their records and the variables visible.
void lower(llvm::Module& module, const Survey& survey);

}  // namespace heddle::cpu::plugin
