#pragma once

#include <memory>

#include "core/device.hpp"
#include "cuda/context.hpp"
#include "cuda/green_contexts.hpp"
#include "cuda/pool.hpp"
#include "cuda/staging.hpp"
#include "cuda/timeline.hpp"

namespace heddle::cuda {

/// What all the queues of one GPU share.
struct Resources {
    Resources(const Driver& driver, core::Device& device, int ordinal);

    Context context;
    Pool device_memory;
    Pool host_memory;
    Staging staging;
    GreenContexts green_contexts;
    Timelines timelines;
};

std::shared_ptr<core::Queue> make_queue(Resources& resources, const Reach& reach);
std::shared_ptr<core::Queue> wrap_stream(Resources& resources, StreamHandle stream);

}  // namespace heddle::cuda
