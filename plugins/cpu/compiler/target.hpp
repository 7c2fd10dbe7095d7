#pragma once

#include <memory>
#include <string>

namespace llvm {
class Function;
class Module;
class TargetMachine;
class TargetTransformInfo;
}  // namespace llvm

namespace heddle::cpu::plugin {

/// This machine's processor, with its features, and the C library, whose vector math the code may call.
const std::string& processor_name();

/// Of its widest vectors that hold integers too.
unsigned vector_bits();

/// LLVM's back end for that processor.
class Target {
public:
    Target();
    ~Target();
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;

    /// Takes out all that ties a module to a GPU, on which LLVM would end the process.
    void adopt(llvm::Module& module) const;

    llvm::TargetTransformInfo abilities(const llvm::Function& function) const;

    /// Verifies the module first. `pipeline` is as `opt -passes` takes it.
    void run_passes(llvm::Module& module, const char* pipeline) const;

    /// Gives an object file.
    std::string emit(llvm::Module& module) const;

private:
    std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace heddle::cpu::plugin
