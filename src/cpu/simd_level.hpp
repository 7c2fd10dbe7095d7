#pragma once

#include <cstdint>
#include <span>

namespace heddle::cpu {

/// The instruction sets that the built-ins are compiled for. On Arm, the baseline is NEON.
enum class SimdLevel : std::uint8_t { baseline, avx2, avx512 };

/// Those that this processor runs, the widest first.
std::span<const SimdLevel> simd_levels();

const char* name_of(SimdLevel level);

#ifdef __x86_64__
template <class Body>
[[gnu::target("avx2,fma,bmi2"), gnu::flatten]] auto run_avx2(const Body& body) {
    return body();
}

template <class Body>
[[gnu::target("avx2,fma,bmi2,avx512f,avx512vl,avx512bw,avx512dq"), gnu::flatten]] auto run_avx512(const Body& body) {
    return body();
}
#endif

/// Runs `body`, with all that it calls inlined and vectorised for `level`. The loops are plain C++, so they can use
/// the very functions that the CUDA kernels use.
template <class Body>
auto run_at([[maybe_unused]] SimdLevel level, const Body& body) {
#ifdef __x86_64__
    if (level == SimdLevel::avx512) {
        return run_avx512(body);
    }
    if (level == SimdLevel::avx2) {
        return run_avx2(body);
    }
#endif
    return body();
}

}  // namespace heddle::cpu
