#pragma once

namespace llvm {
class DominatorTree;
class LoopInfo;
}  // namespace llvm

namespace heddle::cpu::plugin {

/// Lanes in lock step hang if one waits in a loop for a lock or a flag that another holds.
bool may_spin(const llvm::LoopInfo& loops, const llvm::DominatorTree& dominators);

}  // namespace heddle::cpu::plugin
