#include "abi/handles.hpp"

#include <limits>

#include "core/error.hpp"

namespace heddle::abi {

core::Array read_array(const heddle_array& array, std::string_view name) {
    const bool read_only = (array.flags & HEDDLE_ARRAY_READ_ONLY) != 0;
    if ((array.flags & HEDDLE_ARRAY_STRIDED) != 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} must be contiguous, but is a strided or transposed view. Pass a copy.",
                   name);
    }
    if (array.buffer != nullptr) {
        const core::Buffer& buffer = array.buffer->buffer;
        return {.buffer = &buffer, .element = buffer.element, .count = buffer.count, .read_only = read_only};
    }
    const core::Element element = core::Element::of(array.type, array.struct_size);
    if (array.host == nullptr && array.count != 0) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} has {} elements but a NULL pointer.", name, array.count);
    }
    if (array.count > std::numeric_limits<std::ptrdiff_t>::max() / element.size) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} claims {} elements of {}, more than memory can hold.", name, array.count,
                   element.name());
    }
    return {
        .host = static_cast<std::byte*>(array.host), .element = element, .count = array.count, .read_only = read_only};
}

}  // namespace heddle::abi
