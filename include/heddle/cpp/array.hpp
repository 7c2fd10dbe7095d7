// Element types, and the views of arrays and values that calls take.
#pragma once

#include <heddle/heddle.h>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <heddle/cpp/error.hpp>
#include <ranges>
#include <string_view>
#include <type_traits>

namespace heddle {

/// The bits of a __half, for arrays of them. A kernel's scalar parameter takes any number.
struct Float16 {
    std::uint16_t bits;
};

/// Likewise for __nv_bfloat16.
struct BFloat16 {
    std::uint16_t bits;
};

template <class T>
concept ElementType = std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>;

template <ElementType T>
consteval heddle_type type_of() {
    using Plain = std::remove_cv_t<T>;
    if constexpr (std::is_enum_v<Plain>) {
        return type_of<std::underlying_type_t<Plain>>();
    } else if constexpr (std::same_as<Plain, bool>) {
        return HEDDLE_TYPE_BOOL;
    } else if constexpr (std::integral<Plain> && sizeof(Plain) <= sizeof(std::int64_t)) {
        // The integer types are numbered by width, each signed one before its unsigned twin.
        return HEDDLE_TYPE_INT8 + (2 * std::countr_zero(sizeof(Plain))) + (std::is_signed_v<Plain> ? 0 : 1);
    } else if constexpr (std::same_as<Plain, float>) {
        return HEDDLE_TYPE_FLOAT32;
    } else if constexpr (std::same_as<Plain, double>) {
        return HEDDLE_TYPE_FLOAT64;
    } else if constexpr (std::same_as<Plain, Float16>) {
        return HEDDLE_TYPE_FLOAT16;
    } else if constexpr (std::same_as<Plain, BFloat16>) {
        return HEDDLE_TYPE_BFLOAT16;
    } else {
        return HEDDLE_TYPE_STRUCT;
    }
}

inline std::string_view type_name(heddle_type type) {
    return heddle_type_name(type);
}

inline std::uint64_t type_size(heddle_type type) {
    return heddle_type_size(type);
}

/// A vector, span, std::array or the like.
template <class R>
concept HostRange =
    std::ranges::contiguous_range<R> && std::ranges::sized_range<R> && ElementType<std::ranges::range_value_t<R>>;

/// A view of host memory or of a buffer, typed at run time. It owns nothing. By default it is no array.
class Array {
public:
    Array() = default;

    /// Read-only if its elements are const, or if it is a temporary, in which results would be lost.
    template <HostRange R>
    Array(R&& range)  // NOLINT(*-explicit-*, *-missing-std-forward, bugprone-forwarding-reference-overload)
        : Array(std::ranges::data(range), std::ranges::size(range), type_of<std::ranges::range_value_t<R>>(),
                sizeof(std::ranges::range_value_t<R>)) {
        if constexpr (!std::ranges::borrowed_range<R>) {
            array_.flags = HEDDLE_ARRAY_READ_ONLY;
        }
    }

    Array(void* host, std::uint64_t count, heddle_type type, std::uint64_t struct_size = 0)
        : array_{nullptr, host, count, struct_size, type, 0} {}

    /// Read-only.
    Array(const void* host, std::uint64_t count, heddle_type type, std::uint64_t struct_size = 0)
        // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the flag stands for the const.
        : array_{nullptr, const_cast<void*>(host), count, struct_size, type, HEDDLE_ARRAY_READ_ONLY} {}

    explicit Array(const heddle_array& array) : array_(array) {}

    const heddle_array& c_array() const { return array_; }

private:
    heddle_array array_{};
};

/// Copies numbers between host arrays of any two types, each converted as a kernel's argument is.
inline void convert(const Array& source, const Array& destination) {
    check(heddle_array_convert(&source.c_array(), &destination.c_array()));
}

/// Passes all the bytes of a host array as one struct: four floats for a float4, say.
inline heddle_value by_value(const Array& bytes) {
    return {.kind = HEDDLE_VALUE_STRUCT, .as = {.array = bytes.c_array()}};
}

/// What a kernel is given for `argument`. An array or a struct is referred to, not copied.
template <class T>
heddle_value to_value(T&& argument) {
    using Plain = std::remove_cvref_t<T>;
    if constexpr (std::same_as<Plain, heddle_value>) {
        return argument;
    } else if constexpr (std::same_as<Plain, std::nullptr_t>) {
        return {.kind = HEDDLE_VALUE_NULL, .as = {}};
    } else if constexpr (std::is_enum_v<Plain>) {
        return to_value(static_cast<std::underlying_type_t<Plain>>(argument));
    } else if constexpr (std::signed_integral<Plain> && sizeof(Plain) <= sizeof(std::int64_t)) {
        return {.kind = HEDDLE_VALUE_INTEGER, .as = {.integer = argument}};
    } else if constexpr (std::unsigned_integral<Plain> && sizeof(Plain) <= sizeof(std::uint64_t)) {
        return {.kind = HEDDLE_VALUE_UNSIGNED, .as = {.unsigned_integer = argument}};
    } else if constexpr (std::floating_point<Plain>) {
        return {.kind = HEDDLE_VALUE_REAL, .as = {.real = static_cast<double>(argument)}};
    } else if constexpr (std::convertible_to<T, std::string_view>) {
        return {.kind = HEDDLE_VALUE_OTHER, .as = {.description = "a string"}};
    } else if constexpr (std::convertible_to<T, Array>) {
        const Array array = std::forward<T>(argument);
        return {.kind = HEDDLE_VALUE_ARRAY, .as = {.array = array.c_array()}};
    } else {
        static_assert(!std::is_pointer_v<Plain>, "A pointer has no length: pass a std::span.");
        static_assert(!std::ranges::range<Plain>, "An array must be contiguous, with trivially copyable elements.");
        static_assert(std::is_trivially_copyable_v<Plain>, "A struct that goes by value must be trivially copyable.");
        return by_value(Array(static_cast<const void*>(&argument), 1, type_of<Plain>(), sizeof(Plain)));
    }
}

}  // namespace heddle
