// A caller's value, and its conversion to what a kernel or a buffer takes.
#pragma once

#include <heddle/heddle.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "core/array.hpp"
#include "core/element.hpp"

namespace heddle::core {

struct Value {
    heddle_value_kind kind = HEDDLE_VALUE_NULL;
    std::uint64_t bits = 0;  ///< Of an integer or a real, as the caller gave it.
    Array array;             ///< Of an array or a struct.
    const char* description = "";

    /// "the number 1.5", "an array of float64", and so on.
    std::string describe() const;
};

/// The bytes of `value` as `lanes` elements of `lane`. They lie in `scratch`, or in the caller's struct.
/// A float rounds to nearest. Overflow, and an integer that is not exact and in range, are refused.
/// A refusal says what was expected and received, and leaves it to the caller to say what was attempted.
std::span<const std::byte> convert(const Value& value, Element lane, std::uint32_t lanes, std::uint64_t& scratch);

/// Each number of a host array, by the same rule.
void convert_array(const Array& source, const Array& destination);

}  // namespace heddle::core
