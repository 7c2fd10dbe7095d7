// What the library gives out, as Python's objects.
#pragma once

#include <bit>
#include <span>

#include "handles.hpp"
#include "structs.hpp"

namespace heddle::python {

template <class T>
nb::object to_python(const T& value);

struct DictWriter {
    nb::dict dict;

    template <class T>
    void plain(const char* name, const T& value) {
        dict[name] = to_python(value);
    }

    void flag(const char* name, std::int32_t value) const { dict[name] = value != 0; }

    /// Tables of 8-byte numbers, which may be large, are their bytes.
    template <class T>
    void list(const char* name, const T* start, std::uint64_t count) {
        if constexpr (std::is_same_v<T, double> || std::is_same_v<T, std::uint64_t>) {
            dict[name] = nb::bytes(start, count * sizeof(T));
        } else {
            nb::list items;
            for (const T& item : std::span(start, start == nullptr ? 0 : count)) {
                items.append(to_python(item));
            }
            dict[name] = nb::tuple(items);
        }
    }
};

template <class T>
nb::object to_python(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
        return nb::cast(value);
    } else if constexpr (std::is_array_v<T>) {
        return nb::make_tuple(value[0], value[1], value[2]);
    } else if constexpr (std::is_same_v<T, const char*>) {
        return text_of(value == nullptr ? "" : value);
    } else if constexpr (std::is_same_v<T, void*>) {
        return nb::cast(std::bit_cast<std::uintptr_t>(value));
    } else if constexpr (std::is_same_v<T, heddle_text*>) {
        nb::object text = text_of(heddle_text_get(value));
        heddle_text_release(value);
        return text;
    } else if constexpr (std::is_same_v<T, heddle_bytes*>) {
        nb::object bytes = nb::steal(PyBytes_FromStringAndSize(static_cast<const char*>(heddle_bytes_get(value)),
                                                               static_cast<Py_ssize_t>(heddle_bytes_size(value))));
        heddle_bytes_release(value);
        return bytes.is_valid() ? bytes : throw nb::python_error();
    } else if constexpr (Handle<std::remove_pointer_t<T>>) {
        return owned(value);
    } else if constexpr (std::is_pointer_v<T>) {
        return to_python(*value);
    } else {
        DictWriter writer;
        T copy = value;
        visit(copy, writer);
        return writer.dict;
    }
}

}  // namespace heddle::python
