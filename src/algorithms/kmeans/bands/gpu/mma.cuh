// The three instructions of sm_80 that the tensor kernel needs. Other compilers get imitations, so that its logic can
// be tested with no GPU.
#pragma once

#include "algorithms/kmeans/bands/gpu/device.cuh"

namespace heddle::algorithms::kmeans::bands {

#if __CUDA_ARCH__ >= 800

/// As two float16, the first in the low half.
__device__ __forceinline__ uint32_t halves_of(float first, float second) {
    uint32_t halves;
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(halves) : "f"(second), "f"(first));
    return halves;
}

/// A warp adds the products of 16 rows and 8 centres over 16 bands to `sums`. Lane 4g + t has four of the bands, the
/// same for all with its t: of rows g and g + 8 in `rows`, in turns, and of centre g in `centres`. Its sums are those
/// of centres 2t and 2t + 1 for row g, and then for row g + 8.
__device__ __forceinline__ void add_products(float (&sums)[4], const uint32_t (&rows)[4], uint2 centres) {
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(rows[0]), "r"(rows[1]), "r"(rows[2]), "r"(rows[3]), "r"(centres.x), "r"(centres.y));
}

__device__ __forceinline__ void start_copy(uint4* to_shared, const uint4* from) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                 :
                 : "r"(static_cast<uint32_t>(__cvta_generic_to_shared(to_shared))), "l"(from)
                 : "memory");
}

__device__ __forceinline__ void finish_copies() {
    asm volatile("cp.async.wait_all;" ::: "memory");
}

#else

__device__ __forceinline__ uint32_t halves_of(float first, float second) {
    return same_bits<uint16_t>(static_cast<_Float16>(first)) |
           (uint32_t{same_bits<uint16_t>(static_cast<_Float16>(second))} << 16);
}

__device__ __forceinline__ float dot_of_halves(uint32_t one, uint32_t other) {
    const auto half = [](uint32_t bits) {
        return static_cast<float>(same_bits<_Float16>(static_cast<uint16_t>(bits)));
    };
    return (half(one) * half(other)) + (half(one >> 16) * half(other >> 16));
}

__device__ __noinline__ void add_products(float (&sums)[4], const uint32_t (&rows)[4], uint2 centres) {
    __shared__ uint32_t all[usual_threads][6];
    const uint32_t own[6] = {rows[0], rows[1], rows[2], rows[3], centres.x, centres.y};
    memcpy(all[threadIdx.x], own, sizeof own);
    __syncwarp();
    for (uint32_t index = 0; index < 16; ++index) {
        const uint32_t sum = index / 4;
        const uint32_t* row = all[(threadIdx.x & ~3U) + (index % 4)];
        const uint32_t* centre = all[(threadIdx.x & ~31U) + (4 * ((2 * (threadIdx.x % 4)) + (sum % 2))) + (index % 4)];
        sums[sum] += dot_of_halves(row[sum / 2], centre[4]) + dot_of_halves(row[2 + (sum / 2)], centre[5]);
    }
    __syncwarp();
}

__device__ __forceinline__ void start_copy(uint4* to_shared, const uint4* from) {
    *to_shared = *from;
}

__device__ __forceinline__ void finish_copies() {}

#endif

}  // namespace heddle::algorithms::kmeans::bands
