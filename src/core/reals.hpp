// Reading an array's elements from its bytes, which need not be aligned.
#pragma once

#include <heddle/heddle.h>

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace heddle::core {

template <class T>
T stored_at(const std::byte* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

inline double from_float16(std::uint16_t bits) {
    const int exponent = (bits >> 10) & 31;
    const int fraction = bits & 1023;
    const double special = fraction == 0 ? HUGE_VAL : std::nan("");
    const double magnitude = exponent == 31  ? special
                             : exponent == 0 ? std::ldexp(fraction, -24)
                                             : std::ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 == 0 ? magnitude : -magnitude;
}

/// `type` is one of the four floats.
inline double real_at(heddle_type type, const std::byte* bytes) {
    switch (type) {
        case HEDDLE_TYPE_FLOAT16: return from_float16(stored_at<std::uint16_t>(bytes));
        case HEDDLE_TYPE_BFLOAT16: return std::bit_cast<float>(std::uint32_t{stored_at<std::uint16_t>(bytes)} << 16);
        case HEDDLE_TYPE_FLOAT32: return stored_at<float>(bytes);
        default: return stored_at<double>(bytes);
    }
}

}  // namespace heddle::core
