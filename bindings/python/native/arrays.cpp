#include "arrays.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/vector.h>

#include <bit>
#include <memory>

#include "handles.hpp"

namespace heddle::python {
namespace {

Array* host_array(nb::handle source, heddle_type type) {
    auto made = std::make_unique<Array>();
    const Py_buffer& view = made->view;
    if (PyObject_GetBuffer(source.ptr(), &made->view, PyBUF_STRIDES) != 0) {
        throw nb::python_error();
    }
    made->array = {.host = view.buf,
                   .count = static_cast<std::uint64_t>(view.itemsize == 0 ? 0 : view.len / view.itemsize),
                   .struct_size = static_cast<std::uint64_t>(view.itemsize),
                   .type = type};
    made->array.flags |= view.readonly == 0 ? 0 : HEDDLE_ARRAY_READ_ONLY;
    made->array.flags |= PyBuffer_IsContiguous(&view, 'C') == 0 ? HEDDLE_ARRAY_STRIDED : 0;
    return made.release();
}

/// `like`, if it is not null, is that of which the buffer is a view.
Array* buffer_array(nb::object buffer, nb::object queue, const Array* like) {
    auto made = std::make_unique<Array>();
    made->array.buffer = handle_in<heddle_buffer>(buffer);
    made->buffer = std::move(buffer);
    made->queue = std::move(queue);
    if (like != nullptr) {
        made->array.flags = like->array.flags;
        made->owner = like->owner;
        made->is_foreign = like->is_foreign;
        made->needs_wait = like->needs_wait;
    }
    return made.release();
}

/// It keeps the GIL, since neither wrapping nor releasing waits for anything.
Array* foreign_array(nb::object owner, nb::object queue, heddle_type type, std::uint64_t element_size,
                     std::uint64_t count, std::uint64_t address, bool is_read_only, bool is_contiguous) {
    auto made = std::make_unique<Array>();
    // The range of a strided array is not known, and it is refused anyway.
    check(heddle_buffer_wrap(handle_in<heddle_queue>(queue.attr("_handle")), type, element_size,
                             is_contiguous ? count : 0, address, &made->array.buffer));
    made->buffer = nb::capsule(made->array.buffer, HandleKind<heddle_buffer>::name,
                               [](void* held) noexcept { heddle_buffer_release(static_cast<heddle_buffer*>(held)); });
    made->array.flags = (is_read_only ? HEDDLE_ARRAY_READ_ONLY : 0) | (is_contiguous ? 0 : HEDDLE_ARRAY_STRIDED);
    made->needs_wait = !nb::cast<bool>(queue.attr("_orders_its_owner"));
    made->owner = std::move(owner);
    made->queue = std::move(queue);
    made->is_foreign = true;
    return made.release();
}

nb::dict read_dlpack(nb::handle capsule) {
    using Tensor = nb::ndarray<nb::ro>;
    nb::ndarray<> writable;
    const bool is_writable = nb::try_cast(capsule, writable, false);
    auto tensor = std::make_unique<Tensor>(is_writable ? Tensor(writable) : nb::cast<Tensor>(capsule, false));
    nb::dict facts;
    facts["address"] = std::bit_cast<std::uintptr_t>(tensor->data());
    facts["type"] = nb::make_tuple(tensor->dtype().code, tensor->dtype().bits, tensor->dtype().lanes);
    facts["shape"] = std::vector(tensor->shape_ptr(), tensor->shape_ptr() + tensor->ndim());
    facts["strides"] = std::vector(tensor->stride_ptr(), tensor->stride_ptr() + tensor->ndim());
    facts["is_read_only"] = !is_writable;
    facts["owner"] = nb::capsule(tensor.release(), [](void* held) noexcept { delete static_cast<Tensor*>(held); });
    return facts;
}

/// Gives an object with __dlpack__.
nb::object offer_dlpack(nb::handle owner, std::uintptr_t address, const std::vector<std::size_t>& shape,
                        std::uint8_t code, std::uint8_t bits, int device_type, int device_index, bool is_read_only) {
    const auto offer = [&]<class Tensor>(const Tensor&) -> nb::object {
        return Tensor(std::bit_cast<void*>(address), shape.size(), shape.data(), owner, nullptr, {code, bits, 1},
                      device_type, device_index)
            .cast(nb::rv_policy::reference);
    };
    return is_read_only ? offer(nb::ndarray<nb::array_api, nb::ro>()) : offer(nb::ndarray<nb::array_api>());
}

}  // namespace

void bind_arrays(nb::module_& module) {
    nb::class_<Array>(module, "Array")
        .def_ro("buffer", &Array::buffer)
        .def_ro("queue", &Array::queue)
        .def_ro("is_foreign", &Array::is_foreign)
        .def_ro("needs_wait", &Array::needs_wait)
        .def_prop_ro("is_strided", [](const Array& self) { return (self.array.flags & HEDDLE_ARRAY_STRIDED) != 0; })
        .def_prop_ro("is_read_only",
                     [](const Array& self) { return (self.array.flags & HEDDLE_ARRAY_READ_ONLY) != 0; });
    module.def("host_array", host_array);
    module.def("buffer_array", buffer_array, nb::arg(), nb::arg(), nb::arg().none());
    const nb::arg any;
    module.def("foreign_array", foreign_array, nb::arg().none(), any, any, any, any, any, any, any);
    module.def("read_dlpack", read_dlpack);
    module.def("offer_dlpack", offer_dlpack);
}

}  // namespace heddle::python
