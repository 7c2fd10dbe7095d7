#pragma once

namespace llvm {
class Module;
}

namespace heddle::cpu::plugin::check {

/// Makes a module easier to instrument, and keeps every access but those of plain local variables:
/// - The device headers' functions are inlined, so that a fault in one has the caller's line.
/// - So are those with a barrier, so that each way to reach it is a barrier of its own.
/// - What would let LLVM make an access ahead of its check is taken out.
void prepare(llvm::Module& module);

}  // namespace heddle::cpu::plugin::check
