#pragma once

#include "compiler/survey.hpp"

namespace heddle::cpu::plugin::check {

/// Adds checked mode's calls. It takes the module as Clang made it, with its lines: an optimiser would sink or drop the
/// very reads that are to be caught.
void instrument(llvm::Module& module, const Survey& survey);

}  // namespace heddle::cpu::plugin::check
