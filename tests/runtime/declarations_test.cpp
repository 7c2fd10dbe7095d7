// Heddle's own declarations of the driver, against NVIDIA's. This needs the cuda.h of CUDA 13 or later.
#if __has_include(<cuda.h>)
#include <cuda.h>
#endif

#if CUDA_VERSION >= 13000
#include <gtest/gtest.h>

#include <type_traits>

#include "cuda/driver_api.hpp"

namespace heddle::cuda {
namespace {

/// Whether two types are passed alike. An enum is an int.
template <class Ours, class Theirs>
constexpr bool is_alike() {
    if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
        return is_alike<std::remove_pointer_t<Ours>, std::remove_pointer_t<Theirs>>();
    } else if constexpr (std::is_enum_v<Theirs>) {
        return std::is_same_v<Ours, int> && sizeof(Theirs) == sizeof(int);
    } else if constexpr (std::is_integral_v<Ours> && std::is_integral_v<Theirs>) {
        return sizeof(Ours) == sizeof(Theirs) && std::is_signed_v<Ours> == std::is_signed_v<Theirs>;
    } else if constexpr (std::is_same_v<std::remove_const_t<Ours>, SmResource> || std::is_same_v<Ours, Uuid>) {
        return sizeof(Ours) == sizeof(Theirs) && alignof(Ours) >= alignof(Theirs);
    } else {
        return std::is_same_v<Ours, Theirs>;
    }
}

template <class... Ours, class... Theirs>
constexpr bool has_prototype(Result (*)(Ours...), CUresult (*)(Theirs...)) {
    return (is_alike<Ours, Theirs>() && ...);
}

#define HEDDLE_TEXT_OF(symbol) #symbol

TEST(DriverDeclarations, MatchNvidiasHeader) {
#define HEDDLE_CHECK(name, vendor_name, value) EXPECT_EQ(name, int{vendor_name});
    HEDDLE_DRIVER_CONSTANTS(HEDDLE_CHECK)
#undef HEDDLE_CHECK

    // The header's macros turn each name into the symbol that has its prototype.
    // NOLINTBEGIN(bugprone-macro-parentheses)
#define HEDDLE_CHECK(name, suffix, parameters)                                                          \
    EXPECT_TRUE(has_prototype(static_cast<Result(*) parameters>(nullptr), decltype(&name){})) << #name; \
    EXPECT_TRUE(is_symbol(#name #suffix, HEDDLE_TEXT_OF(name))) << #name;
    // NOLINTEND(bugprone-macro-parentheses)
    const auto is_symbol = [](const std::string& ours, const std::string& theirs) {
        // Its _v2 has the same prototype, and is absent before CUDA 12.8.
        return ours == theirs || (ours == "cuEventElapsedTime" && theirs == ours + "_v2");
    };
    HEDDLE_DRIVER_FUNCTIONS(HEDDLE_CHECK)
    HEDDLE_GREEN_FUNCTIONS(HEDDLE_CHECK)
    EXPECT_EQ(offsetof(SmResource, count), offsetof(CUdevResource, sm.smCount));
#undef HEDDLE_CHECK
}

}  // namespace
}  // namespace heddle::cuda
#endif
