#pragma once

namespace llvm {
class Module;
}

namespace heddle::cpu::plugin {

/// For the scalar path: the indices and shared memory become those of the thread that the run time is running.
void bind_to_running_thread(llvm::Module& module);

/// Lets a thread give way if it spins on an atomic or a fence. Call it after the optimiser, which finds out whose
/// results are dropped.
void poll_at_atomics(llvm::Module& module);

}  // namespace heddle::cpu::plugin
