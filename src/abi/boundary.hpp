// What every C entry point does at the boundary: check pointers, read and write sized structs, catch everything.
#pragma once

#include <heddle/heddle.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string_view>

#include "core/error.hpp"

namespace heddle::abi {

/// Records the exception in flight for heddle_last_error(), and gives its status.
heddle_status record_current_exception() noexcept;

/// For the reason that a callback gave on this thread. One that passes on heddle_last_error() keeps its status.
heddle_status status_of_callback(const char* reason);

template <class Body>
heddle_status guarded(Body&& body) noexcept {
    try {
        body();
        return HEDDLE_OK;
    } catch (...) {
        return record_current_exception();
    }
}

/// `name` is the parameter's, as in "heddle_dot: x".
template <class T>
T& required(T* pointer, std::string_view name) {
    if (pointer == nullptr) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} must not be NULL.", name);
    }
    return *pointer;
}

template <class T>
std::span<T> required_span(T* items, std::uint64_t count, std::string_view name) {
    return {count == 0 ? items : &required(items, name), count};
}

template <class Items>
const auto& item_at(const Items& items, std::uint64_t index, std::string_view owner, std::string_view what) {
    if (index >= items.size()) {
        core::fail(HEDDLE_ERROR_ARGUMENT, "{} has {} {}, so none has the index {}.", owner, items.size(), what, index);
    }
    return items[index];
}

/// Refuses a size that was never set, or that no release of the header has.
void check_struct_size(std::uint64_t size, std::string_view name);

/// Refuses a struct from a newer header that sets a field past `known` bytes.
void check_unknown_fields(const void* given, std::uint64_t size, std::uint64_t known, std::string_view name);

/// A caller's struct, of this release of the header or another. Absent fields and a NULL struct are zero.
template <class T>
T read_sized(const T* given, std::string_view name) {
    T known{};
    if (given != nullptr && given->size == sizeof(T)) {
        known = *given;
    } else if (given != nullptr) {
        check_struct_size(given->size, name);
        check_unknown_fields(given, given->size, sizeof(T), name);
        std::memcpy(&known, given, std::min<std::uint64_t>(given->size, sizeof(T)));
    }
    return known;
}

/// Fills as much of a caller's struct as it has room for.
template <class T>
void write_sized(T* destination, T value, std::string_view name) {
    value.size = required(destination, name).size;
    check_struct_size(value.size, name);
    std::memcpy(destination, &value, std::min<std::uint64_t>(value.size, sizeof(T)));
}

}  // namespace heddle::abi
