// How Clang is set up, both to precompile the prelude while Heddle is built and to compile a source.
#pragma once

#include <llvm/ADT/IntrusiveRefCntPtr.h>

#include <string>
#include <vector>

namespace clang {
class CompilerInstance;
}  // namespace clang
namespace llvm {
class raw_ostream;  // NOLINT(readability-identifier-naming)
namespace vfs {
class InMemoryFileSystem;
}  // namespace vfs
}  // namespace llvm

namespace heddle::cpu::plugin {

/// Holds headers/ as /heddle/headers.
llvm::IntrusiveRefCntPtr<llvm::vfs::InMemoryFileSystem> device_headers();

/// Sets `clang` to compile CUDA for a device, with these further arguments of `clang -cc1`. False if it refuses one.
bool configure(clang::CompilerInstance& clang, const std::vector<std::string>& arguments, llvm::raw_ostream& log);

/// The same with no arguments but these.
bool configure_exactly(clang::CompilerInstance& clang, const std::vector<std::string>& arguments,
                       llvm::raw_ostream& log);

}  // namespace heddle::cpu::plugin
