#pragma once

namespace llvm {
class Module;
}  // namespace llvm

namespace heddle::cpu::plugin {

/// The last step of parsing. It turns threadIdx and its kin into calls of the index function, and drops what means
/// nothing to a GPU but would to the host: sections, naked functions, lists of constructors and empty assembly.
void normalise(llvm::Module& module);

}  // namespace heddle::cpu::plugin
