// The vectoriser's steps, in order.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "compiler/target.hpp"
#include "cpu/plugin_interface.hpp"

namespace llvm {
class Function;
}

namespace heddle::cpu::plugin {

/// Inlines and simplifies a lowered module, which then serves both paths.
void simplify(llvm::Module& module, const Target& target);

/// Why a kernel of a simplified module must take the scalar path. Empty if it need not.
std::string objection_to_vectorising(llvm::Function& kernel);

struct BlockFunction {
    llvm::Function* function;  ///< It takes the kernel's arguments, and the address of a BlockView.
    std::uint64_t frame_bytes;
    bool runs_across_blocks;
};

/// If it gives nothing, the module is spoilt.
std::optional<BlockFunction> vectorise(llvm::Function& kernel, const Extent& block, const Target& target);

/// Tidies a module whose block function has been given an entry.
void finish_vectorised(llvm::Module& module, const Target& target);

}  // namespace heddle::cpu::plugin
