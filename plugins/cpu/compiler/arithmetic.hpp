#pragma once

namespace llvm {
class Module;
}

namespace heddle::cpu::plugin {

/// Where C++ leaves a result open and the CPU would trap or differ, does as a GPU does: an integer division never
/// traps, a shift past the width shifts everything out, and a conversion to an integer saturates.
void follow_gpu_arithmetic(llvm::Module& module);

}  // namespace heddle::cpu::plugin
