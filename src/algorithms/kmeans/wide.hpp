#pragma once

#include <cstdint>

namespace heddle::algorithms::kmeans {

using Wide = __uint128_t;
using SignedWide = __int128_t;

constexpr Wide wide_of(std::uint64_t low, std::uint64_t high) {
    return (Wide{high} << 64) | low;
}

}  // namespace heddle::algorithms::kmeans
