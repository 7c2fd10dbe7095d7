// GCC widens float32 with shuffles, which makes its loop too slow to keep up with memory. The product of two float32 is
// exact in float64, so a fused multiply-add rounds as the plain loop does.
#include "algorithms/reductions/products.hpp"

#include <bit>

#include "algorithms/reductions/order.cuh"

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace heddle::algorithms::reductions {

#ifdef __x86_64__
namespace {

constexpr std::uint32_t line_cells = 16;

/// The address need not exist.
void prefetch_ahead(const float* at) {
    constexpr std::uintptr_t distance = 2048;
    __builtin_prefetch(std::bit_cast<const void*>(std::bit_cast<std::uintptr_t>(at) + distance));
}

[[gnu::target("avx2,fma")]] void add_avx2(double* sums, const float* x, const float* y, std::uint64_t count) {
    for (const float* end = x + count; x < end; x += tile_lanes, y += tile_lanes) {
#pragma GCC unroll 32
        for (std::uint32_t lane = 0; lane < tile_lanes; lane += 4) {
            if (lane % line_cells == 0) {
                prefetch_ahead(x + lane);
                prefetch_ahead(y + lane);
            }
            _mm256_storeu_pd(sums + lane,
                             _mm256_fmadd_pd(_mm256_cvtps_pd(_mm_loadu_ps(x + lane)),
                                             _mm256_cvtps_pd(_mm_loadu_ps(y + lane)), _mm256_loadu_pd(sums + lane)));
        }
    }
}

[[gnu::target("avx512f")]] void add_avx512(double* sums, const float* x, const float* y, std::uint64_t count) {
    constexpr __mmask8 all = 0xff;  // The unmasked form trips a false warning in GCC 12.
    for (const float* end = x + count; x < end; x += tile_lanes, y += tile_lanes) {
#pragma GCC unroll 16
        for (std::uint32_t lane = 0; lane < tile_lanes; lane += 8) {
            if (lane % line_cells == 0) {
                prefetch_ahead(x + lane);
                prefetch_ahead(y + lane);
            }
            _mm512_storeu_pd(sums + lane, _mm512_fmadd_pd(_mm512_maskz_cvtps_pd(all, _mm256_loadu_ps(x + lane)),
                                                          _mm512_maskz_cvtps_pd(all, _mm256_loadu_ps(y + lane)),
                                                          _mm512_loadu_pd(sums + lane)));
        }
    }
}

}  // namespace

std::uint64_t add_rows_of_products(cpu::SimdLevel level, double* sums, const float* x, const float* y,
                                   std::uint64_t count) {
    if (level == cpu::SimdLevel::baseline) {
        return 0;
    }
    const std::uint64_t whole = count / tile_lanes * tile_lanes;
    (level == cpu::SimdLevel::avx512 ? add_avx512 : add_avx2)(sums, x, y, whole);
    return whole;
}
#else
std::uint64_t add_rows_of_products(cpu::SimdLevel, double*, const float*, const float*, std::uint64_t) {
    return 0;
}
#endif

}  // namespace heddle::algorithms::reductions
