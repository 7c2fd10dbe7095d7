#pragma once

#include <memory>

#include "core/device.hpp"
#include "cuda/context.hpp"
#include "cuda/pool.hpp"
#include "cuda/staging.hpp"

namespace heddle::cuda {

/// What all the queues of one GPU share.
struct Resources {
    Resources(const Driver& driver, core::Device& device, int ordinal);

    Context context;
    Pool device_memory;
    Pool host_memory;
    Staging staging;
};

std::shared_ptr<core::Queue> make_queue(Resources& resources);

}  // namespace heddle::cuda
