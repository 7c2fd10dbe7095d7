#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace heddle::cpu::plugin::check {

/// Reports each barrier, shuffle, vote and printf. In a kernel it also marks where the paths around a barrier rejoin
/// the one through it. `next_number` keeps barriers and marks apart over a module.
void instrument_waits(llvm::Function& function, bool is_kernel, std::uint32_t& next_number);

}  // namespace heddle::cpu::plugin::check
