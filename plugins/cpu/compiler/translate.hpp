#pragma once

#include "core/frontend.hpp"

namespace llvm {
class Module;
}  // namespace llvm

namespace heddle::cpu::plugin {

/// Parses, surveys and lowers. The result holds an Image, from which variants are made.
core::Translation translate(const core::Unit& unit);

/// The steps after the parse.
void translate_module(llvm::Module& module, const std::vector<std::string>& flags, core::Translation& translation);

}  // namespace heddle::cpu::plugin
