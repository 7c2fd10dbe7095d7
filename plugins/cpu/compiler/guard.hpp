// Keeps Clang and LLVM from ending the process, or printing.
#pragma once

#include <functional>
#include <string>

namespace llvm {
class LLVMContext;
}  // namespace llvm

namespace heddle::cpu::plugin {

/// Runs `work` on a thread with a large stack, since both recurse as deeply as the source nests. A fatal error of
/// LLVM's is thrown as any other, and the memory that `work` held is lost.
std::string guarded(const std::function<std::string()>& work);

/// Makes the errors of `context` fatal ones, and drops its remarks.
void guard(llvm::LLVMContext& context);

/// Whether a parser should stop, to leave enough stack for the steps after it.
bool is_deep_in_stack();

}  // namespace heddle::cpu::plugin
