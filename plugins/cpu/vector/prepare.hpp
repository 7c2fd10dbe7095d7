// Rewrites of a kernel that leave it a function for one thread, but a simpler one to vectorise.
#pragma once

#include "vector/layout.hpp"

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace heddle::cpu::plugin {

/// Marks for inlining each function that is neither recursive nor huge.
void mark_for_inlining(llvm::Module& module);

/// Makes blockDim a constant. From then on the thread indices are those of `layout.rows`, and the lane is the gang's.
void specialise(llvm::Function& kernel, const Extent& block, const Layout& layout);

/// In a warp, threadIdx.x % 32 is the lane, which folds to a constant.
void recognise_lanes(llvm::Function& kernel);

}  // namespace heddle::cpu::plugin
