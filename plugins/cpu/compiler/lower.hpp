#pragma once

#include "compiler/survey.hpp"

namespace heddle::cpu::plugin {

/// Does what both paths need, and leaves only the kernels and the variables visible. Gives the offset at which dynamic
/// shared memory starts.
std::uint64_t lower(llvm::Module& module, const Survey& survey);

}  // namespace heddle::cpu::plugin
