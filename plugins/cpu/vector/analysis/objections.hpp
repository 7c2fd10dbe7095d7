#pragma once

#include <string>

namespace llvm {
class Function;
}

namespace heddle::cpu::plugin {

/// What keeps a kernel from the vectoriser, whatever its shapes are. Empty if nothing does; then it can be analysed.
std::string objection_to_form(llvm::Function& kernel);

}  // namespace heddle::cpu::plugin
