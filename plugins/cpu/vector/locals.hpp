// Rewrites of a thread's own memory, and of copies, into accesses that a gang can make as vectors.
#pragma once

namespace llvm {
class Function;
}

namespace heddle::cpu::plugin {

/// Turns each short memcpy or memset into loads and stores.
void split_short_copies(llvm::Function& kernel);

/// Where a local array is only ever indexed, sets the lanes' copies of each element side by side, as a GPU does.
void interleave_local_arrays(llvm::Function& kernel, unsigned width);

}  // namespace heddle::cpu::plugin
