// What the C header's opaque handles hold.
#pragma once

#include <heddle/heddle.h>

#include <memory>
#include <string>
#include <string_view>

#include "core/array.hpp"
#include "core/device.hpp"

namespace heddle::core {
class Module;
struct Kernel;
}  // namespace heddle::core

struct heddle_device {
    heddle::core::Device* device;
    std::string reason;
};

struct heddle_queue {
    std::shared_ptr<heddle::core::Queue> queue;
};

struct heddle_event {
    std::shared_ptr<heddle::core::Event> event;
};

struct heddle_buffer {
    heddle::core::Buffer buffer;
};

struct heddle_module {
    std::shared_ptr<heddle::core::Module> module;
    bool is_checked;
};

struct heddle_kernel {
    std::shared_ptr<const heddle::core::Kernel> kernel;
};

struct heddle_text {
    std::string text;
};

namespace heddle::abi {

/// Whether an optional array was given.
inline bool is_given(const heddle_array& array) {
    return array.buffer != nullptr || array.host != nullptr || array.type != HEDDLE_TYPE_NONE || array.count != 0;
}

/// Refuses a host array that is strided, null, or larger than memory can be. `name` is what messages call it.
core::Array read_array(const heddle_array& array, std::string_view name);

}  // namespace heddle::abi
