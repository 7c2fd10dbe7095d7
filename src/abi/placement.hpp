#pragma once

#include <heddle/heddle.h>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "tuning/placement.hpp"

namespace heddle::abi {

inline core::Queue* queue_or_auto(heddle_queue* queue) {
    return queue == nullptr ? nullptr : queue->queue.get();
}

/// Checked before the work, so that a call fails whole or not at all.
class PlacementOutput {
public:
    explicit PlacementOutput(heddle_placement* destination) : destination_(destination) {
        if (destination != nullptr) {
            check_struct_size(destination->size, "placement");
        }
    }

    void write(const tuning::Placement& placement) const {
        if (destination_ != nullptr) {
            write_sized(
                destination_,
                {0, placement.device->info().id.c_str(), placement.reason, placement.candidate, placement.units},
                "placement");
        }
    }

private:
    heddle_placement* destination_;
};

}  // namespace heddle::abi
