#pragma once

#include <memory>
#include <string>

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace heddle::cpu::plugin {

/// This machine's processor, with its features.
const std::string& processor_name();

/// LLVM's back end for that processor.
class Target {
public:
    Target();
    ~Target();
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;

    /// Takes out all that ties a module to a GPU, on which LLVM would end the process.
    void adopt(llvm::Module& module) const;

    /// Verifies the module first. `pipeline` is as `opt -passes` takes it.
    void run_passes(llvm::Module& module, const char* pipeline) const;

    /// Gives an object file.
    std::string emit(llvm::Module& module) const;

private:
    std::unique_ptr<llvm::TargetMachine> machine_;
};

}  // namespace heddle::cpu::plugin
