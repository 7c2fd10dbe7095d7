#pragma once

#include <heddle/cpp/device.hpp>

#include "support/console.hpp"
#include "support/failure.hpp"

namespace heddle::cli {

/// Passes on the compiler's warnings.
inline Module warned(Module module) {
    if (!module.log().empty()) {
        say(fmt::format("The compiler warns:\n{}", module.log()));
    }
    return module;
}

/// Where the CPU has no compiler, tells why it is the device.
template <class Compile>
auto compiled_on(const Device& device, const Compile& compile) {
    try {
        return compile();
    } catch (const Error& error) {
        if (device.is_gpu() || error.status() != HEDDLE_ERROR_NO_COMPILER) {
            throw;
        }
        fail("{}\nThe device is the CPU because {}", error.what(), sentence(device.info().reason));
    }
}

}  // namespace heddle::cli
