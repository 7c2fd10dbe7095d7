#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "runtime.hpp"

namespace heddle::cudart {

/// The kernels and variables that object files register as they are loaded. The host knows each by the address of a
/// stand-in of its own. A program's kernels are loaded at its first use, where a failure can be reported.
class Programs {
public:
    struct Program {
        const void* image;
        std::unique_ptr<heddle_module, Releaser<heddle_module_release>> module;
    };

    struct Kernel {
        std::unique_ptr<heddle_kernel, Releaser<heddle_kernel_release>> handle;
        std::vector<std::uint64_t> parameter_sizes;
    };

    void add(Program& program, const void* stand_in, const char* symbol);
    void remove(const Program& program);
    /// So that variables start anew.
    void unload_all();

    std::shared_ptr<const Kernel> kernel(const void* stand_in);
    std::span<std::byte> variable(const void* stand_in);

private:
    struct Entry {
        Program* program;
        const char* symbol;
        std::shared_ptr<const Kernel> kernel;
        std::span<std::byte> variable;
    };

    Entry& loaded(const void* stand_in, cudaError_t if_unknown);

    std::mutex mutex_;
    std::map<const void*, Entry> entries_;
};

}  // namespace heddle::cudart
