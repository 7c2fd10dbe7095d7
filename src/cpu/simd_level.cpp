#include "cpu/simd_level.hpp"

#include <array>

namespace heddle::cpu {

std::span<const SimdLevel> simd_levels() {
    static constexpr std::array widest_first{SimdLevel::avx512, SimdLevel::avx2, SimdLevel::baseline};
#ifdef __x86_64__
    const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
    const bool avx512 = avx2 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq");
    return std::span(widest_first).last(1 + (avx2 ? 1 : 0) + (avx512 ? 1 : 0));
#else
    return std::span(widest_first).last(1);
#endif
}

const char* name_of(SimdLevel level) {
    switch (level) {
        case SimdLevel::avx512: return "avx512";
        case SimdLevel::avx2: return "avx2";
        case SimdLevel::baseline: break;
    }
#ifdef __aarch64__
    return "neon";
#else
    return "baseline";
#endif
}

}  // namespace heddle::cpu
