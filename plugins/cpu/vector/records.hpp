#pragma once

namespace llvm {
class Function;
}

namespace heddle::cpu::plugin {

class Shapes;

/// Where the lanes load or store all fields of small structs that lie side by side, as in an array of float4, makes
/// that one access of a struct.
void merge_fields(llvm::Function& kernel, const Shapes& shapes);

}  // namespace heddle::cpu::plugin
