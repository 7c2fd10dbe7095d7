// The C math library for float and double, and CUDA's fast forms of it. They are static because Clang knows the names.
#pragma once

#include "rounding.cuh"

// clang-format off
#define __HEDDLE_MATH static __HEDDLE_INLINE

// Defines `namef` and both overloads of `name`. The float overload is a template so that an integer picks double.
#define __HEDDLE_UNARY(name, single, twice) \
    __HEDDLE_MATH float name##f(float x) { return single; } \
    __HEDDLE_MATH double name(double x) { return twice; } \
    template <int = 0> __HEDDLE_MATH float name(float x) { return name##f(x); }
// Arguments of mixed types are taken as doubles.
#define __HEDDLE_BINARY(name, single, twice) \
    __HEDDLE_MATH float name##f(float x, float y) { return single; } \
    __HEDDLE_MATH float name(float x, float y) { return name##f(x, y); } \
    __HEDDLE_MATH double name(double x, double y) { return twice; } \
    template <class X, class Y> \
    __HEDDLE_MATH __heddle::If<__is_arithmetic(X) && __is_arithmetic(Y), double> name(X x, Y y) { \
        return name(double(x), double(y)); \
    }

// These become LLVM's own operations, which it can vectorise.
#define __HEDDLE_BUILTIN1(name) __HEDDLE_UNARY(name, __builtin_##name##f(x), __builtin_##name(x))
#define __HEDDLE_BUILTIN2(name) __HEDDLE_BINARY(name, __builtin_##name##f(x, y), __builtin_##name(x, y))
__HEDDLE_BUILTIN1(fabs) __HEDDLE_BUILTIN1(sqrt) __HEDDLE_BUILTIN1(sin) __HEDDLE_BUILTIN1(cos)
__HEDDLE_BUILTIN1(exp) __HEDDLE_BUILTIN1(exp2) __HEDDLE_BUILTIN1(log) __HEDDLE_BUILTIN1(log2) __HEDDLE_BUILTIN1(log10)
__HEDDLE_BUILTIN1(floor) __HEDDLE_BUILTIN1(ceil) __HEDDLE_BUILTIN1(trunc) __HEDDLE_BUILTIN1(round)
__HEDDLE_BUILTIN1(rint) __HEDDLE_BUILTIN1(nearbyint)
__HEDDLE_BUILTIN2(pow) __HEDDLE_BUILTIN2(fmod) __HEDDLE_BUILTIN2(copysign)
__HEDDLE_BUILTIN2(fmin) __HEDDLE_BUILTIN2(fmax)

// These call the host's C library.
#define __HEDDLE_IMPORT extern "C" __device__ __attribute__((const))
#define __HEDDLE_HOST1(name) \
    __HEDDLE_IMPORT float __heddle_c_##name##f(float); \
    __HEDDLE_IMPORT double __heddle_c_##name(double); \
    __HEDDLE_UNARY(name, __heddle_c_##name##f(x), __heddle_c_##name(x))
#define __HEDDLE_HOST2(name) \
    __HEDDLE_IMPORT float __heddle_c_##name##f(float, float); \
    __HEDDLE_IMPORT double __heddle_c_##name(double, double); \
    __HEDDLE_BINARY(name, __heddle_c_##name##f(x, y), __heddle_c_##name(x, y))
__HEDDLE_HOST1(tan) __HEDDLE_HOST1(asin) __HEDDLE_HOST1(acos) __HEDDLE_HOST1(atan)
__HEDDLE_HOST1(sinh) __HEDDLE_HOST1(cosh) __HEDDLE_HOST1(tanh)
__HEDDLE_HOST1(asinh) __HEDDLE_HOST1(acosh) __HEDDLE_HOST1(atanh)
__HEDDLE_HOST1(exp10) __HEDDLE_HOST1(expm1) __HEDDLE_HOST1(log1p) __HEDDLE_HOST1(logb) __HEDDLE_HOST1(cbrt)
__HEDDLE_HOST1(erf) __HEDDLE_HOST1(erfc) __HEDDLE_HOST1(tgamma) __HEDDLE_HOST1(lgamma)
__HEDDLE_HOST1(j0) __HEDDLE_HOST1(j1) __HEDDLE_HOST1(y0) __HEDDLE_HOST1(y1)
__HEDDLE_HOST2(atan2) __HEDDLE_HOST2(hypot) __HEDDLE_HOST2(remainder) __HEDDLE_HOST2(nextafter)

__HEDDLE_UNARY(rsqrt, 1 / sqrtf(x), 1 / sqrt(x))
__HEDDLE_BINARY(fdim, x <= y ? 0 : x - y, x <= y ? 0 : x - y)

// The functions of other shapes. `f` is the suffix of the float ones.
#define __HEDDLE_OTHERS(T, f) \
    extern "C" __device__ T __heddle_c_remquo##f(T, T, int*); \
    __HEDDLE_IMPORT int __heddle_c_ilogb##f(T); \
    __HEDDLE_IMPORT T __heddle_c_jn##f(int, T); \
    __HEDDLE_IMPORT T __heddle_c_yn##f(int, T); \
    __HEDDLE_MATH T fma##f(T a, T b, T c) { return __builtin_fma##f(a, b, c); } \
    __HEDDLE_MATH T ldexp##f(T x, int exponent) { return __builtin_ldexp##f(x, exponent); } \
    __HEDDLE_MATH T scalbn##f(T x, int exponent) { return ldexp##f(x, exponent); } \
    __HEDDLE_MATH T scalbln##f(T x, long exponent) { return ldexp##f(x, min(max(exponent, -9999l), 9999l)); } \
    __HEDDLE_MATH T jn##f(int n, T x) { return n < 0 ? __NAN__ : __heddle_c_jn##f(n, x); } \
    __HEDDLE_MATH T yn##f(int n, T x) { return n < 0 ? __NAN__ : __heddle_c_yn##f(n, x); } \
    __HEDDLE_MATH T frexp##f(T x, int* exponent) { return __builtin_frexp##f(x, exponent); } \
    __HEDDLE_MATH T remquo##f(T x, T y, int* quotient) { return __heddle_c_remquo##f(x, y, quotient); } \
    __HEDDLE_MATH T modf##f(T x, T* whole) { \
        *whole = trunc##f(x); \
        return copysign##f(x == *whole ? 0 : x - *whole, x); \
    } \
    __HEDDLE_MATH T nan##f(const char*) { return __NAN__; } \
    __HEDDLE_MATH void sincos##f(T x, T* sine, T* cosine) { *sine = sin##f(x); *cosine = cos##f(x); } \
    __HEDDLE_MATH int ilogb##f(T x) { return __heddle_c_ilogb##f(x); } \
    __HEDDLE_MATH long long llrint##f(T x) { return __double2ll_rn(x); } \
    __HEDDLE_MATH long long llround##f(T x) { return llrint##f(round##f(x)); } \
    __HEDDLE_MATH long lrint##f(T x) { return llrint##f(x); } \
    __HEDDLE_MATH long lround##f(T x) { return llround##f(x); } \
    __HEDDLE_MATH T abs(T x) { return fabs##f(x); } \
    __HEDDLE_MATH T pow(T x, int y) { return pow##f(x, y); } \
    __HEDDLE_MATH bool isnan(T x) { return x != x; } \
    __HEDDLE_MATH bool isinf(T x) { return fabs##f(x) == __INFINITY__; } \
    __HEDDLE_MATH bool isfinite(T x) { return fabs##f(x) < __INFINITY__; } \
    __HEDDLE_MATH bool signbit(T x) { return __builtin_signbit(x); } \
    __HEDDLE_MATH int __isnan##f(T x) { return isnan(x); } \
    __HEDDLE_MATH int __isinf##f(T x) { return isinf(x); } \
    __HEDDLE_MATH int __finite##f(T x) { return isfinite(x); } \
    __HEDDLE_MATH int __signbit##f(T x) { return signbit(x); } \
    __HEDDLE_MATH T fdivide##f(T x, T y) { return x / y; }
__HEDDLE_OTHERS(float, f)
__HEDDLE_OTHERS(double, )

// The float overloads that the double functions above do not already give exactly.
template <int = 0> __HEDDLE_MATH float fma(float a, float b, float c) { return fmaf(a, b, c); }
template <int = 0> __HEDDLE_MATH float ldexp(float x, int exponent) { return ldexpf(x, exponent); }
template <int = 0> __HEDDLE_MATH float scalbn(float x, int exponent) { return ldexpf(x, exponent); }
template <int = 0> __HEDDLE_MATH float frexp(float x, int* exponent) { return frexpf(x, exponent); }
template <int = 0> __HEDDLE_MATH float remquo(float x, float y, int* quotient) { return remquof(x, y, quotient); }
__HEDDLE_MATH float modf(float x, float* whole) { return modff(x, whole); }
__HEDDLE_MATH void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
template <class A, class B, class C>
__HEDDLE_MATH __heddle::If<__is_same(decltype(A() + B() + C()), double), double> fma(A a, B b, C c) {
    return __builtin_fma(a, b, c);
}

#define __HEDDLE_REAL_MIN_MAX(Result, A, B) \
    __HEDDLE_PREFERRED Result min(A a, B b) { return fmin(Result(a), Result(b)); } \
    __HEDDLE_PREFERRED Result max(A a, B b) { return fmax(Result(a), Result(b)); }
__HEDDLE_REAL_MIN_MAX(float, float, float)
__HEDDLE_REAL_MIN_MAX(double, double, double)
__HEDDLE_REAL_MIN_MAX(double, float, double)
__HEDDLE_REAL_MIN_MAX(double, double, float)

// The fast forms are as accurate as the ordinary ones here.
#define __HEDDLE_FAST(name) __HEDDLE_MATH float __##name(float x) { return name(x); }
__HEDDLE_FAST(expf) __HEDDLE_FAST(exp10f) __HEDDLE_FAST(logf) __HEDDLE_FAST(log2f) __HEDDLE_FAST(log10f)
__HEDDLE_FAST(sinf) __HEDDLE_FAST(cosf) __HEDDLE_FAST(tanf) __HEDDLE_FAST(tanhf)
__HEDDLE_MATH float __powf(float x, float y) { return powf(x, y); }
__HEDDLE_MATH void __sincosf(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
__HEDDLE_MATH float __fdividef(float x, float y) { return x / y; }
__HEDDLE_MATH float __saturatef(float x) { return x > 0 ? fminf(x, 1) : 0; }
// clang-format on
