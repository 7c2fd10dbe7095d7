#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <heddle/cpp/array.hpp>
#include <heddle/cpp/error.hpp>
#include <heddle/cpp/queue.hpp>
#include <string>
#include <utility>
#include <vector>

namespace heddle {

/// Device memory, typed at run time. As with a span, const does not reach the elements.
class UntypedBuffer : public detail::Handle<heddle_buffer, heddle_buffer_release> {
public:
    using Handle::Handle;

    /// Its contents start undefined.
    UntypedBuffer(const Queue& queue, heddle_type type, std::uint64_t count, std::uint64_t struct_size = 0)
        : Handle(detail::result_of<heddle_buffer*>(heddle_buffer_create, queue.handle(), type, struct_size, count)) {}

    /// A copy of a host array.
    UntypedBuffer(const Queue& queue, const Array& source)
        : UntypedBuffer(queue, source.c_array().type, source.c_array().count, source.c_array().struct_size) {
        upload(source);
    }

    /// On memory that other CUDA code owns, and keeps until the work on it is done.
    static UntypedBuffer wrap(const Queue& queue, heddle_type type, std::uint64_t count, std::uint64_t address,
                              std::uint64_t struct_size = 0) {
        return UntypedBuffer(
            detail::result_of<heddle_buffer*>(heddle_buffer_wrap, queue.handle(), type, struct_size, count, address));
    }

    heddle_buffer_info info() const { return detail::result_of<heddle_buffer_info>(heddle_buffer_get_info, handle()); }
    std::uint64_t size() const { return info().count; }
    heddle_type type() const { return info().type; }
    Queue queue() const { return Queue(detail::result_of<heddle_queue*>(heddle_buffer_get_queue, handle())); }

    /// The host array has this buffer's type and size.
    void upload(const Array& source) const { check(heddle_buffer_upload(handle(), &source.c_array())); }
    void download(const Array& destination) const { check(heddle_buffer_download(handle(), &destination.c_array())); }

    /// `value` is converted as a kernel's argument is.
    template <class Value>
    void fill(const Value& value) const {
        const heddle_value converted = to_value(value);
        check(heddle_buffer_fill(handle(), &converted));
    }

    /// Shares this buffer's memory, and keeps it alive.
    UntypedBuffer view(std::uint64_t first, std::uint64_t count) const {
        return UntypedBuffer(detail::result_of<heddle_buffer*>(heddle_buffer_view, handle(), first, count));
    }

    operator Array() const {  // NOLINT(*-explicit-*)
        heddle_array array{};
        array.buffer = handle();
        return Array(array);
    }
};

/// Device memory that holds elements of T.
template <ElementType T>
class Buffer : public UntypedBuffer {
public:
    Buffer() = default;

    /// Its contents start undefined.
    Buffer(const Queue& queue, std::uint64_t count) : UntypedBuffer(queue, type_of<T>(), count, sizeof(T)) {}

    /// A copy of a host array.
    template <HostRange R>
    Buffer(const Queue& queue, const R& source) : Buffer(queue, std::ranges::size(source)) {
        upload(source);
    }

    /// Refuses a buffer of another type.
    explicit Buffer(UntypedBuffer untyped) : UntypedBuffer(std::move(untyped)) {
        if (const heddle_buffer_info held = info(); held.type != type_of<T>() || held.element_size != sizeof(T)) {
            throw Error(HEDDLE_ERROR_ARGUMENT, "Cannot use a buffer of " + describe(held.type, held.element_size) +
                                                   " as one of " + describe(type_of<T>(), sizeof(T)) + ".");
        }
    }

    static Buffer wrap(const Queue& queue, T* on_gpu, std::uint64_t count) {
        return Buffer(
            UntypedBuffer::wrap(queue, type_of<T>(), count, reinterpret_cast<std::uintptr_t>(on_gpu), sizeof(T)));
    }

    using UntypedBuffer::download;
    std::vector<T> download() const
        requires(!std::same_as<T, bool>)
    {
        std::vector<T> host(size());
        download(host);
        return host;
    }

    Buffer view(std::uint64_t first, std::uint64_t count) const { return Buffer(UntypedBuffer::view(first, count)); }

private:
    static std::string describe(heddle_type type, std::uint64_t size) {
        return (type == HEDDLE_TYPE_STRUCT ? std::to_string(size) + "-byte " : "") + heddle_type_name(type);
    }
};

template <HostRange R>
Buffer(const Queue&, const R&) -> Buffer<std::ranges::range_value_t<R>>;

}  // namespace heddle
