#pragma once

#include "commands/commands.hpp"
#include "support/failure.hpp"

namespace heddle::cli {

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
