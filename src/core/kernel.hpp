#pragma once

#include <memory>

#include "core/device.hpp"
#include "core/signature.hpp"

namespace heddle::core {

struct Kernel {
    Signature signature;
    Path path;
    /// Both are null for a kernel that was compiled for an architecture, with no device.
    Device* device = nullptr;
    std::shared_ptr<Function> function;
};

}  // namespace heddle::core
