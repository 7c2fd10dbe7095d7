#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace heddle::cpu {

/// Asks for `count` elements that lie some way past `at`, because the processor's own prefetcher stops at each page.
/// They need not exist.
template <std::size_t count, class T>
void prefetch_ahead(const T* at) {
    constexpr std::size_t distance = 4096;
    constexpr std::size_t line = 64;
    for (std::size_t offset = 0; offset < count * sizeof(T); offset += line) {
        __builtin_prefetch(std::bit_cast<const void*>(std::bit_cast<std::uintptr_t>(at) + distance + offset));
    }
}

}  // namespace heddle::cpu
