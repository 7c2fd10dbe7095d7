#pragma once

#include <cstdint>
#include <heddle/cpp/array.hpp>
#include <string>
#include <vector>

#include "support/os.hpp"

namespace heddle::cli {

using Shape = std::vector<std::uint64_t>;

/// As Python writes it: "(3,)" or "(2, 5)".
std::string shape_text(const Shape& shape);

/// Host data in row-major order and this machine's byte order. Copies share their memory.
struct HostArray {
    heddle_type type = HEDDLE_TYPE_NONE;
    std::uint64_t element_size = 0;
    Shape shape;
    os::Memory memory;
    std::uint64_t offset = 0;  ///< Of the first element in `memory`.
    std::string numpy_type;    ///< How its file described a struct, as a Python literal; else empty.

    static HostArray zeros(heddle_type type, Shape shape, std::uint64_t struct_size = 0);

    /// Fails if a size in bytes would overflow.
    std::uint64_t count() const;
    std::byte* data() const { return memory.data() + offset; }
    Bytes bytes() const { return {data(), count() * element_size}; }
    /// With no type, this is no array.
    Array view() const;

    template <class T>
    std::span<T> as() const {
        return {reinterpret_cast<T*>(data()), count()};
    }

    /// So many elements from the `first` on, in the same memory. No array stays none.
    HostArray part(std::uint64_t first, std::uint64_t length) const;
    /// Of an (n, d) array.
    HostArray column(std::uint64_t index) const;
};

}  // namespace heddle::cli
