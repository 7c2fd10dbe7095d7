// Compares Heddle's own declarations of a vendor's functions and structs with the vendor's.
#pragma once

#include <cstddef>
#include <type_traits>

#define HEDDLE_EXPECT_FIELD(Ours, ours, Theirs, theirs)        \
    EXPECT_EQ(offsetof(Ours, ours), offsetof(Theirs, theirs)); \
    EXPECT_EQ(sizeof(Ours{}.ours), sizeof(Theirs{}.theirs))

namespace heddle::testing {

template <class Ours, class Theirs>
constexpr bool is_passed_alike();

template <class OurResult, class... Ours, class TheirResult, class... Theirs>
constexpr bool has_prototype(OurResult (*)(Ours...), TheirResult (*)(Theirs...)) {
    return is_passed_alike<OurResult, TheirResult>() && (is_passed_alike<Ours, Theirs>() && ...);
}

/// An enum is a number of its size. A struct's fields are for the caller to compare.
template <class Ours, class Theirs>
constexpr bool is_passed_alike() {
    if constexpr (std::is_function_v<Ours>) {
        return has_prototype(static_cast<Ours*>(nullptr), static_cast<Theirs*>(nullptr));
    } else if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
        return is_passed_alike<std::remove_pointer_t<Ours>, std::remove_pointer_t<Theirs>>();
    } else if constexpr (std::is_enum_v<Theirs>) {
        return (std::is_enum_v<Ours> || std::is_integral_v<Ours>) && sizeof(Ours) == sizeof(Theirs);
    } else if constexpr (std::is_integral_v<Ours> && std::is_integral_v<Theirs>) {
        return sizeof(Ours) == sizeof(Theirs) && std::is_signed_v<Ours> == std::is_signed_v<Theirs>;
    } else {
        return std::is_same_v<Ours, Theirs> || (std::is_class_v<Ours> && std::is_class_v<Theirs>);
    }
}

}  // namespace heddle::testing
