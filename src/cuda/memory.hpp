#pragma once

#include "core/device.hpp"
#include "cuda/stream.hpp"

namespace heddle::cuda {

/// All memory of this back end.
class Memory : public core::Memory {
public:
    /// Call it, within a Scope, before `stream` is given work on this memory.
    virtual void prepare_for(Stream& stream) = 0;
};

}  // namespace heddle::cuda
