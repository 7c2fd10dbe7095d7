// What nvcc gives a source with no #include, for a program that has host code beside its kernels.
#pragma once
#pragma clang system_header

#define __HEDDLE_HOST_CODE__ 1

// Before the C++ library, whose `using` declarations take only the overloads that they can see.
#include "../prelude.cuh"

extern "C" [[noreturn]] __device__ inline __attribute__((always_inline, nodebug)) void __assert_fail(
    const char* expression, const char* file, unsigned line, const char*) noexcept {
    __heddle_assert_fail(expression, file, line);
}

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <new>

#include "cuda_runtime.h"

// clang-format off
#define __HEDDLE_HOST_MIN_MAX(Result, A, B) \
    inline Result min(A a, B b) { return a != a || (Result)b < (Result)a ? b : a; } \
    inline Result max(A a, B b) { return a != a || (Result)a < (Result)b ? b : a; }
#define __HEDDLE_HOST_PAIRS(Narrow, Wide) \
    __HEDDLE_HOST_MIN_MAX(Narrow, Narrow, Narrow) __HEDDLE_HOST_MIN_MAX(Wide, Wide, Wide) \
    __HEDDLE_HOST_MIN_MAX(Wide, Narrow, Wide) __HEDDLE_HOST_MIN_MAX(Wide, Wide, Narrow)
__HEDDLE_HOST_PAIRS(int, unsigned)
__HEDDLE_HOST_PAIRS(long, unsigned long)
__HEDDLE_HOST_PAIRS(long long, unsigned long long)
__HEDDLE_HOST_PAIRS(float, double)
inline float rsqrtf(float x) { return 1 / sqrtf(x); }
inline double rsqrt(double x) { return 1 / sqrt(x); }
// clang-format on

// The host would get a copy of its own, and never see what a kernel wrote.
#undef __managed__
#define __managed__ _Pragma("GCC error \"a __managed__ variable, unlike cudaMallocManaged, cannot run on the CPU\"")
