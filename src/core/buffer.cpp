#include "core/buffer.hpp"

#include <limits>

#include "core/error.hpp"

namespace heddle::core {
namespace {

/// `attempt` completes "Cannot ... a buffer".
void check_match(const Buffer& buffer, const Array& array, const char* attempt) {
    if (array.buffer != nullptr) {
        fail(HEDDLE_ERROR_ARGUMENT, "Cannot {} a buffer: expected a host array, but received another buffer.", attempt);
    }
    if (array.element != buffer.element || array.count != buffer.count) {
        fail(HEDDLE_ERROR_ARGUMENT, "Cannot {} a buffer of {} {}: the host array has {} {}. {}", attempt, buffer.count,
             buffer.element.name(), array.count, array.element.name(),
             array.element == buffer.element ? "To copy a part, take a view." : "Use an array of the buffer's type.");
    }
}

std::uint64_t bytes_of_buffer(Element element, std::uint64_t count) {
    if (count > std::numeric_limits<std::ptrdiff_t>::max() / element.size) {
        fail(HEDDLE_ERROR_ARGUMENT, "Cannot make a buffer of {} {}: that is more than memory can hold.", count,
             element.name());
    }
    return count * element.size;
}

}  // namespace

Buffer create_buffer(const std::shared_ptr<Queue>& queue, Element element, std::uint64_t count) {
    return {.queue = queue,
            .memory = queue->allocate(bytes_of_buffer(element, count), Residence::device),
            .element = element,
            .count = count};
}

Buffer wrap_buffer(const std::shared_ptr<Queue>& queue, Element element, std::uint64_t count, std::uint64_t address) {
    if (element.type != HEDDLE_TYPE_STRUCT && address % element.size != 0) {
        fail(HEDDLE_ERROR_ARGUMENT, "Cannot wrap {} at {:#x}, which is no multiple of {}.", element.name(), address,
             element.size);
    }
    return {.queue = queue,
            .memory = queue->device().wrap_memory(address, bytes_of_buffer(element, count)),
            .element = element,
            .count = count};
}

Buffer view(const Buffer& buffer, std::uint64_t first, std::uint64_t count) {
    if (first > buffer.count || count > buffer.count - first) {
        fail(HEDDLE_ERROR_ARGUMENT, "Cannot view {} elements from index {}: the buffer has {}.", count, first,
             buffer.count);
    }
    Buffer part = buffer;
    part.offset += first * buffer.element.size;
    part.count = count;
    return part;
}

void upload(const Buffer& buffer, const Array& source) {
    check_match(buffer, source, "upload to");
    buffer.queue->upload(*buffer.memory, buffer.offset, {source.host, source.bytes()});
}

void download(const Buffer& buffer, const Array& destination) {
    check_match(buffer, destination, "download");
    if (destination.read_only) {
        fail(HEDDLE_ERROR_ARGUMENT, "Cannot download a buffer into a read-only array. Pass one that may be written.");
    }
    buffer.queue->download(*buffer.memory, buffer.offset, {destination.host, destination.bytes()});
}

void fill(const Buffer& buffer, const Value& value) {
    std::uint64_t scratch = 0;
    std::span<const std::byte> pattern;
    try {
        pattern = convert(value, buffer.element, 1, scratch);
    } catch (const Error& error) {
        fail(error.status(), "Cannot fill a buffer. {}", error.what());
    }
    buffer.queue->fill(*buffer.memory, buffer.offset, pattern, buffer.count);
}

}  // namespace heddle::core
