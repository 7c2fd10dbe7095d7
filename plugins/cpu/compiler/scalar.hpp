#pragma once

namespace llvm {
class Module;
}

namespace heddle::cpu::plugin {

/// For the scalar path: the indices and shared memory become those of the thread that the run time is running.
void bind_to_running_thread(llvm::Module& module);

}  // namespace heddle::cpu::plugin
