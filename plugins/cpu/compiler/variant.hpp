// Object files from a lowered module: one for its variables, and one for each variant of a kernel.
#pragma once

#include <span>
#include <string>

#include "compiler/target.hpp"
#include "cpu/plugin_interface.hpp"

namespace llvm {
class GlobalVariable;
}

namespace heddle::cpu::plugin {

/// Gives an object file with the variables and the functions that they point to, and leaves declarations in `module`.
std::string split_off_variables(llvm::Module& module, std::span<llvm::GlobalVariable* const> variables,
                                const Target& target);

std::string make_variant(const VariantRequest& request);

}  // namespace heddle::cpu::plugin
