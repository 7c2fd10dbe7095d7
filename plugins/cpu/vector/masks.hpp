#pragma once

namespace llvm {
class Module;
}

namespace heddle::cpu::plugin {

/// For AVX-512, LLVM 19 can move the logic on a mask back and forth between integers and vectors for ever. This hides
/// from it how each integer was made. Call it after the last pass.
void hide_origins_of_masks(llvm::Module& module);

}  // namespace heddle::cpu::plugin
