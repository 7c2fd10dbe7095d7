// Entry points for element types and buffers.
#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "abi/values.hpp"
#include "core/buffer.hpp"

using namespace heddle;
using namespace heddle::abi;

const char* heddle_type_name(heddle_type type) {
    return core::type_name(type);
}

uint64_t heddle_type_size(heddle_type type) {
    return core::type_size(type);
}

heddle_status heddle_array_convert(const heddle_array* source, const heddle_array* destination) {
    return guarded([&] {
        core::convert_array(
            read_array(required(source, "heddle_array_convert: source"), "A conversion's source"),
            read_array(required(destination, "heddle_array_convert: destination"), "A conversion's destination"));
    });
}

heddle_status heddle_buffer_create(heddle_queue* queue, heddle_type type, uint64_t struct_size, uint64_t count,
                                   heddle_buffer** buffer) {
    return guarded([&] {
        heddle_buffer*& result = required(buffer, "heddle_buffer_create: buffer");
        const heddle_queue& home = required(queue, "heddle_buffer_create: queue");
        result = new heddle_buffer{core::create_buffer(home.queue, core::Element::of(type, struct_size), count)};
    });
}

heddle_status heddle_buffer_wrap(heddle_queue* queue, heddle_type type, uint64_t struct_size, uint64_t count,
                                 uint64_t address, heddle_buffer** buffer) {
    return guarded([&] {
        heddle_buffer*& result = required(buffer, "heddle_buffer_wrap: buffer");
        const heddle_queue& home = required(queue, "heddle_buffer_wrap: queue");
        result = new heddle_buffer{core::wrap_buffer(home.queue, core::Element::of(type, struct_size), count, address)};
    });
}

heddle_status heddle_buffer_view(heddle_buffer* buffer, uint64_t first, uint64_t count, heddle_buffer** view) {
    return guarded([&] {
        heddle_buffer*& result = required(view, "heddle_buffer_view: view");
        result = new heddle_buffer{core::view(required(buffer, "heddle_buffer_view: buffer").buffer, first, count)};
    });
}

heddle_status heddle_buffer_get_info(const heddle_buffer* buffer, heddle_buffer_info* info) {
    return guarded([&] {
        const core::Buffer& known = required(buffer, "heddle_buffer_get_info: buffer").buffer;
        write_sized(info,
                    {.count = known.count,
                     .element_size = known.element.size,
                     .address = known.address(),
                     .type = known.element.type},
                    "heddle_buffer_get_info: info");
    });
}

heddle_status heddle_buffer_get_queue(const heddle_buffer* buffer, heddle_queue** queue) {
    return guarded([&] {
        heddle_queue*& result = required(queue, "heddle_buffer_get_queue: queue");
        result = new heddle_queue{required(buffer, "heddle_buffer_get_queue: buffer").buffer.queue};
    });
}

heddle_status heddle_buffer_upload(heddle_buffer* buffer, const heddle_array* source) {
    return guarded([&] {
        const core::Buffer& target = required(buffer, "heddle_buffer_upload: buffer").buffer;
        core::upload(target, read_array(required(source, "heddle_buffer_upload: source"), "An upload's source"));
    });
}

heddle_status heddle_buffer_download(heddle_buffer* buffer, const heddle_array* destination) {
    return guarded([&] {
        const core::Buffer& source = required(buffer, "heddle_buffer_download: buffer").buffer;
        core::download(source, read_array(required(destination, "heddle_buffer_download: destination"),
                                          "A download's destination"));
    });
}

heddle_status heddle_buffer_fill(heddle_buffer* buffer, const heddle_value* value) {
    return guarded([&] {
        const core::Buffer& target = required(buffer, "heddle_buffer_fill: buffer").buffer;
        core::Value given;
        read_value(required(value, "heddle_buffer_fill: value"), given);
        core::fill(target, given);
    });
}

void heddle_buffer_release(heddle_buffer* buffer) {
    delete buffer;
}
