#pragma once

#include <memory>

#include "compiler/dialect.hpp"
#include "core/frontend.hpp"

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace heddle::cpu::plugin {

/// Runs a Clang that is set up, and gives its code as it comes. Null if the source is wrong.
std::unique_ptr<llvm::Module> generate(clang::CompilerInstance& clang, llvm::LLVMContext& context,
                                       core::Translation& translation, HostCode host_code);

/// Runs Clang as if for an NVIDIA GPU, and fills in the log, the requested symbols and the probe's variables.
/// Null if the source is wrong.
std::unique_ptr<llvm::Module> parse(const core::Unit& unit, llvm::LLVMContext& context, core::Translation& translation);

}  // namespace heddle::cpu::plugin
