// Complex numbers as pairs of floats or doubles.
#pragma once
#pragma clang system_header

typedef float2 cuFloatComplex, cuComplex;
typedef double2 cuDoubleComplex;

// clang-format off
// `f` is the suffix of the float functions. A quotient is scaled so that the squares neither overflow nor vanish.
#define __HEDDLE_COMPLEX(C, T, f) \
    __HEDDLE_CONSTEXPR C make_##C(T real, T imaginary) { return {real, imaginary}; } \
    __HEDDLE_INLINE T cuCreal##f(C a) { return a.x; } \
    __HEDDLE_INLINE T cuCimag##f(C a) { return a.y; } \
    __HEDDLE_INLINE T cuCabs##f(C a) { return hypot(a.x, a.y); } \
    __HEDDLE_INLINE C cuConj##f(C a) { return {a.x, -a.y}; } \
    __HEDDLE_INLINE C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; } \
    __HEDDLE_INLINE C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; } \
    __HEDDLE_INLINE C cuCmul##f(C a, C b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
    __HEDDLE_INLINE C cuCfma##f(C a, C b, C c) { return cuCadd##f(cuCmul##f(a, b), c); } \
    __HEDDLE_INLINE C cuCdiv##f(C a, C b) { \
        const T size = fabs(b.x) + fabs(b.y); \
        const C unit = {b.x / size, b.y / size}; \
        const C top = cuCmul##f({a.x / size, a.y / size}, cuConj##f(unit)); \
        const T bottom = unit.x * unit.x + unit.y * unit.y; \
        return {top.x / bottom, top.y / bottom}; \
    }
__HEDDLE_COMPLEX(cuFloatComplex, float, f)
__HEDDLE_COMPLEX(cuDoubleComplex, double, )

__HEDDLE_CONSTEXPR cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
__HEDDLE_INLINE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex a) { return {a.x, a.y}; }
__HEDDLE_INLINE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex a) { return {float(a.x), float(a.y)}; }
// clang-format on
