#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include "core/kernel.hpp"
#include "core/launch_shape.hpp"
#include "core/value.hpp"

namespace heddle::core {

struct LaunchRequest {
    Queue* queue = nullptr;  ///< Null for that of the first buffer, else the device's default one.
    ShapeRequest shape;
    bool async = false;  ///< See HEDDLE_LAUNCH_ASYNC.
    bool only_prepare = false;
};

/// Checks everything before it queues anything. See heddle_launch.
void launch(const Kernel& kernel, const LaunchRequest& request, std::span<const Value> arguments);

/// Refuses what a launch would, apart from its shape and its queue.
void check_arguments(const Kernel& kernel, std::span<const Value> arguments);
void check_argument_count(const Signature& signature, std::size_t count);

/// Names the parameter and shows the signature. `reason` is whole sentences.
[[noreturn]] void refuse_argument(const Signature& signature, std::size_t index, std::string_view reason);

}  // namespace heddle::core
