#pragma once

#include <heddle/heddle.h>

#include <cstdint>
#include <string>

namespace heddle::core {

const char* type_name(heddle_type type);
std::uint64_t type_size(heddle_type type);

/// The type of an array's elements.
struct Element {
    heddle_type type = HEDDLE_TYPE_NONE;
    std::uint64_t size = 0;

    /// Refuses a value that is no type, and a struct with no size.
    static Element of(heddle_type type, std::uint64_t struct_size = 0);

    /// "float32", or "12-byte struct".
    std::string name() const;

    bool operator==(const Element&) const = default;
};

}  // namespace heddle::core
