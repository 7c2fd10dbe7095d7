#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/device.hpp"
#include "core/element.hpp"

namespace heddle::core {

/// A typed range of one allocation.
struct Buffer {
    std::shared_ptr<Queue> queue;  ///< Where its copies and fills run.
    std::shared_ptr<Memory> memory;
    std::uint64_t offset = 0;  ///< In bytes.
    Element element;
    std::uint64_t count = 0;

    std::uint64_t address() const { return memory->address() + offset; }
    std::uint64_t bytes() const { return count * element.size; }
};

/// A caller's array for the length of one call: a buffer, or contiguous host memory.
struct Array {
    const Buffer* buffer = nullptr;
    std::byte* host = nullptr;
    Element element;
    std::uint64_t count = 0;
    bool read_only = false;

    std::uint64_t bytes() const { return count * element.size; }
};

}  // namespace heddle::core
