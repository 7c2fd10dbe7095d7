// The vector types. Their names and layouts are CUDA's, since they are part of a kernel's signature.
#pragma once

#include "language.cuh"

// clang-format off
#define __HEDDLE_VECTOR4(name, T, alignment) \
    struct __align__(alignment) name { T x, y, z, w; }; \
    __HEDDLE_CONSTEXPR name make_##name(T x, T y, T z, T w) { return {x, y, z, w}; }

#define __HEDDLE_VECTORS(name, T) \
    struct name##1 { T x; }; \
    struct __align__(2 * sizeof(T)) name##2 { T x, y; }; \
    struct name##3 { T x, y, z; }; \
    __HEDDLE_CONSTEXPR name##1 make_##name##1(T x) { return {x}; } \
    __HEDDLE_CONSTEXPR name##2 make_##name##2(T x, T y) { return {x, y}; } \
    __HEDDLE_CONSTEXPR name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; } \
    __HEDDLE_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

#define __HEDDLE_WIDE_VECTORS(name, T) \
    __HEDDLE_VECTORS(name, T) \
    __HEDDLE_VECTOR4(name##4_16a, T, 16) \
    __HEDDLE_VECTOR4(name##4_32a, T, 32)
// clang-format on

__HEDDLE_VECTORS(char, signed char)
__HEDDLE_VECTORS(uchar, unsigned char)
__HEDDLE_VECTORS(short, short)
__HEDDLE_VECTORS(ushort, unsigned short)
__HEDDLE_VECTORS(int, int)
__HEDDLE_VECTORS(uint, unsigned)
__HEDDLE_VECTORS(float, float)
__HEDDLE_WIDE_VECTORS(long, long)
__HEDDLE_WIDE_VECTORS(ulong, unsigned long)
__HEDDLE_WIDE_VECTORS(longlong, long long)
__HEDDLE_WIDE_VECTORS(ulonglong, unsigned long long)
__HEDDLE_WIDE_VECTORS(double, double)

struct dim3 {
    unsigned x, y, z;
    __HEDDLE_CONSTEXPR dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    __HEDDLE_CONSTEXPR dim3(uint3 other) : x(other.x), y(other.y), z(other.z) {}
    __HEDDLE_CONSTEXPR operator uint3() const { return {x, y, z}; }
};
