// Arrays as the library takes them, and DLPack.
#pragma once

#include "calls.hpp"

namespace heddle::python {

/// A heddle_array, and all that keeps its memory alive.
struct Array {
    Array() = default;
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array() { PyBuffer_Release(&view); }

    heddle_array array{};
    Py_buffer view{};
    nb::object owner = nb::none();
    nb::object queue = nb::none();
    nb::object buffer = nb::none();  ///< The last, so that it goes before its queue and its owner.
    bool is_foreign = false;
    /// Whether its owner may use or free it without regard to the queue.
    bool needs_wait = false;
};

void bind_arrays(nb::module_& module);

}  // namespace heddle::python
