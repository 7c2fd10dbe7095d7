#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/array.hpp"
#include "core/compiler.hpp"
#include "core/device.hpp"
#include "core/kernel.hpp"

namespace heddle::core {

/// One source, compiled. Any thread may use it, and its kernels and variables may outlive it.
///
/// A template instance that is first asked for after the compile gets an image of its own, with its own copy of each
/// variable. The module hands out only kernels and variables that agree on one copy, and refuses the rest.
class Module {
public:
    /// Compiles at once. With no device, the module can be inspected but not run.
    Module(Source source, std::shared_ptr<const Compiler> compiler, Device* device);

    /// By the name in the source. A template instance is compiled if need be.
    std::shared_ptr<const Kernel> kernel(std::string_view name);

    Buffer variable(std::string_view name);

    /// The result of the first compile.
    const CompiledCode& code() const { return first_->code; }
    const std::string& architecture() const { return compiler_->architecture(); }

private:
    struct Image {
        CompiledCode code;
        std::shared_ptr<LoadedCode> loaded;
    };

    /// The images whose copy of one variable is in use.
    struct Copies {
        std::set<Image*> images;
        bool may_change = false;
    };

    std::shared_ptr<Image> build(const Source& source) const;
    /// Null if no image has the kernel yet. The caller holds the lock, as for the two that follow.
    std::shared_ptr<const Kernel> take_kernel(std::string_view name);
    const std::string* variable_held_elsewhere(Image& image, const CompiledKernel& kernel) const;
    Image& image_for_variable(std::string_view name);

    Source source_;
    std::shared_ptr<const Compiler> compiler_;
    Device* device_;
    std::shared_ptr<Image> first_;

    std::mutex mutex_;
    std::vector<std::shared_ptr<Image>> images_;
    std::map<std::string, std::shared_ptr<const Kernel>, std::less<>> kernels_;
    std::map<std::string, Copies> copies_;
};

}  // namespace heddle::core
