// What a module that Clang made for a GPU holds, and what of it the CPU cannot run. It changes nothing.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class Function;
class GlobalVariable;
class Module;
}  // namespace llvm

namespace heddle::cpu::plugin {

constexpr unsigned global_space = 1;
constexpr unsigned shared_space = 3;
constexpr unsigned constant_space = 4;

struct Survey {
    struct Kernel {
        llvm::Function* function = nullptr;
        std::vector<std::string> variables;  ///< The symbols of those that it can reach.
        std::uint64_t static_shared_bytes = 0;

        std::uint64_t max_block_threads = 1024;
        bool threads_cooperate = false;
    };

    std::vector<Kernel> kernels;
    std::vector<llvm::GlobalVariable*> variables;  ///< __device__ and __constant__.
    std::string errors;                            ///< As lines of a compiler's log.
};

Survey survey(llvm::Module& module);

}  // namespace heddle::cpu::plugin
