#pragma once

#include <cstdint>
#include <string>

#include "cuda/driver_api.hpp"
#include "cuda/driver_report.hpp"

namespace heddle::cuda {

/// NVIDIA's driver library, or why it cannot be used.
struct Driver {
    Api api;
    DriverReport report;
    std::uint32_t device_count = 0;
    bool has_green_functions = false;

    /// Opens the library and reads its version. A child that is forked after this can still use the GPU.
    static Driver open();
    /// Finds the GPUs, unless open() found a problem.
    void start();

    /// "out of memory (CUDA_ERROR_OUT_OF_MEMORY)"
    std::string describe(Result result) const;
};

/// The error of any use of the GPU in a child that was forked after the driver started.
[[noreturn]] void refuse_forked_child();

}  // namespace heddle::cuda
