// What a caller can do with a buffer, checked.
#pragma once

#include <cstdint>
#include <memory>

#include "core/array.hpp"
#include "core/value.hpp"

namespace heddle::core {

Buffer create_buffer(const std::shared_ptr<Queue>& queue, Element element, std::uint64_t count);
Buffer wrap_buffer(const std::shared_ptr<Queue>& queue, Element element, std::uint64_t count, std::uint64_t address);
Buffer view(const Buffer& buffer, std::uint64_t first, std::uint64_t count);

void upload(const Buffer& buffer, const Array& source);
void download(const Buffer& buffer, const Array& destination);
void fill(const Buffer& buffer, const Value& value);

}  // namespace heddle::core
