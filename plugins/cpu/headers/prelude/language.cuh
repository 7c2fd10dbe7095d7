// CUDA's qualifiers and predefined macros, and the small tools that the other headers share.
#pragma once

#define __CUDACC__ 1
#ifndef __HEDDLE_HOST_CODE__
#define __CUDACC_RTC__ 1
#endif
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#define CUDART_VERSION 13000
#define __HEDDLE_CPU__ 1
#define __INFINITY__ __builtin_inff()
#define __NAN__ __builtin_nanf("")

#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __grid_constant__
#define __inline_hint__
#define __maxnreg__(count)

// With no debug information of its own, an inlined helper is reported at the line that calls it.
#define __HEDDLE_INLINE inline __attribute__((device, always_inline, nodebug))
// For the conversions of half and bfloat16, which host code uses to fill its arrays.
#ifdef __HEDDLE_HOST_CODE__
#define __HEDDLE_ANYWHERE __HEDDLE_INLINE __attribute__((host))
#else
#define __HEDDLE_ANYWHERE __HEDDLE_INLINE
#endif
// For what a constant's initialiser may call: Clang takes that for host code.
#define __HEDDLE_CONSTEXPR constexpr __attribute__((host, device, always_inline, nodebug))
// For what a source may define too, as NVRTC lets it. The condition makes this one distinct, and the one that is
// called.
#define __HEDDLE_PREFERRED __HEDDLE_INLINE __attribute__((enable_if(true, "")))

namespace __heddle {

template <bool condition, class T>
struct Enable {};
template <class T>
struct Enable<true, T> {
    using Type = T;
};
template <bool condition, class T = int>
using If = typename Enable<condition, T>::Type;

// Keeps a parameter out of template argument deduction, so that its argument converts.
template <class T>
using Same = typename Enable<true, T>::Type;

template <class T>
__HEDDLE_CONSTEXPR T lesser(T a, T b) {
    return b < a ? b : a;
}
template <class T>
__HEDDLE_CONSTEXPR T greater(T a, T b) {
    return a < b ? b : a;
}

}  // namespace __heddle
