// Conversions and arithmetic with a stated rounding, and reinterpretations of bits.
#pragma once

#include "integers.cuh"
#include "runtime.cuh"

namespace __heddle {

enum class Rounding { rn, rz, ru, rd };

template <Rounding mode, class Real>
__HEDDLE_ANYWHERE Real whole(Real x) {
    if constexpr (mode == Rounding::rn) {
        return __builtin_elementwise_roundeven(x);
    } else if constexpr (mode == Rounding::rz) {
        return __builtin_elementwise_trunc(x);
    } else {
        return mode == Rounding::ru ? __builtin_elementwise_ceil(x) : __builtin_elementwise_floor(x);
    }
}

// Saturates as a GPU does. There NaN gives 0, or the top bit alone if either type has 64 bits.
template <class Integer, Rounding mode, class Real>
__HEDDLE_ANYWHERE Integer to_integer(Real x) {
    constexpr Integer top_bit = Integer(1ull << (8 * sizeof(Integer) - 1));
    constexpr Integer least = __is_signed(Integer) ? top_bit : 0;
    constexpr Integer most = Integer(~least);
    if (x != x) {
        return sizeof(Integer) == 8 || sizeof(Real) == 8 ? top_bit : 0;
    }
    x = whole<mode>(x);
    return x <= Real(least) ? least : x >= Real(most) ? most : Integer(x);
}

// What to add to the bits of the nearest value to round as `mode` asks. `error` has the sign of exact less nearest.
template <Rounding mode, class Error>
__HEDDLE_ANYWHERE int rounding_step(bool negative, Error error) {
    const bool up = error > 0 && (mode == Rounding::ru || (mode == Rounding::rz && negative));
    const bool down = error < 0 && (mode == Rounding::rd || (mode == Rounding::rz && !negative));
    return negative ? down - up : up - down;
}

template <Rounding mode, class Real, class Error>
__HEDDLE_ANYWHERE Real redirect(Real nearest, Error error) {
    const int step = rounding_step<mode>(__builtin_signbit(nearest), error);
    if constexpr (sizeof(Real) == 4) {
        return __builtin_bit_cast(Real, __builtin_bit_cast(unsigned, nearest) + step);
    } else {
        return __builtin_bit_cast(Real, __builtin_bit_cast(unsigned long long, nearest) + step);
    }
}

template <class Real, Rounding mode, class From>
__HEDDLE_ANYWHERE Real to_real(From x) {
    const Real nearest = Real(x);
    if constexpr (mode == Rounding::rn) {
        return nearest;
    } else if constexpr (__is_integral(From)) {
        // An integer that rounds up may leave its type's range.
        constexpr Real beyond = Real(1ull << (8 * sizeof(From) - 1)) * (__is_signed(From) ? 1 : 2);
        return redirect<mode>(nearest, nearest >= beyond ? -1 : (x > From(nearest)) - (x < From(nearest)));
    } else {
        return redirect<mode>(nearest, x - nearest);
    }
}

// What rounding took from a + b.
template <class Real>
__HEDDLE_ANYWHERE Real sum_error(Real a, Real b) {
    const Real sum = a + b;
    return __builtin_elementwise_abs(a) < __builtin_elementwise_abs(b) ? a - (sum - b) : b - (sum - a);
}

template <Rounding mode, class Real>
__HEDDLE_ANYWHERE Real add(Real a, Real b) {
    if constexpr (mode == Rounding::rn) {
        return a + b;
    } else {
        // Terms that cancel give -0 when rounding down.
        return mode == Rounding::rd && a + b == 0 ? -(-a - b) : redirect<mode>(a + b, sum_error(a, b));
    }
}

// Has the sign of a * b - c, where c is near the product. Scaling keeps the difference from underflowing.
__HEDDLE_ANYWHERE double product_error(double a, double b, double c) {
    int a_exponent, b_exponent;
    a = __builtin_frexp(a, &a_exponent);
    b = __builtin_frexp(b, &b_exponent);
    return __builtin_fma(a, b, -__builtin_ldexp(c, -a_exponent - b_exponent));
}

template <Rounding mode, class Real>
__HEDDLE_ANYWHERE Real multiply(Real a, Real b) {
    return mode == Rounding::rn ? a * b : redirect<mode>(a * b, product_error(a, b, a * b));
}

template <Rounding mode, class Real>
__HEDDLE_ANYWHERE Real divide(Real a, Real b) {
    return mode == Rounding::rn ? a / b : redirect<mode>(a / b, product_error(a / b, b, a) * (b < 0 ? 1 : -1));
}

template <Rounding mode, class Real>
__HEDDLE_ANYWHERE Real square_root(Real x) {
    const Real root = __builtin_elementwise_sqrt(x);
    return mode == Rounding::rn ? root : redirect<mode>(root, -product_error(root, root, x));
}

template <Rounding mode>
__HEDDLE_ANYWHERE float multiply_add(float a, float b, float c) {
    // The product of two floats is exact as a double, and two roundings in one direction equal one.
    return mode == Rounding::rn ? __builtin_fmaf(a, b, c) : to_real<float, mode>(add<mode>(double(a) * b, double(c)));
}

template <Rounding mode>
__HEDDLE_ANYWHERE double multiply_add(double a, double b, double c) {
    if constexpr (mode == Rounding::rn) {
        return __builtin_fma(a, b, c);
    } else {
        // No wider type holds the product of two doubles.
        return __heddle_directed_fma(a, b, c, mode == Rounding::rz ? 0 : mode == Rounding::ru ? 1 : -1);
    }
}

}  // namespace __heddle

// clang-format off
// As templates these cost little until they are called. Clang fuses a product and a sum only within one expression, so
// it never fuses these.
#define __HEDDLE_IN_MODE(name, mode, Result, parameters, ...) \
    template <__heddle::Rounding rounding = __heddle::Rounding::mode> \
    __HEDDLE_ANYWHERE Result name##_##mode parameters { return __heddle::__VA_ARGS__; }
#define __HEDDLE_ROUNDED(name, ...) \
    __HEDDLE_IN_MODE(name, rn, __VA_ARGS__) __HEDDLE_IN_MODE(name, rz, __VA_ARGS__) \
    __HEDDLE_IN_MODE(name, ru, __VA_ARGS__) __HEDDLE_IN_MODE(name, rd, __VA_ARGS__)

#define __HEDDLE_CONVERSIONS(name, T) \
    __HEDDLE_ROUNDED(__float2##name, T, (float x), to_integer<T, rounding>(x)) \
    __HEDDLE_ROUNDED(__double2##name, T, (double x), to_integer<T, rounding>(x)) \
    __HEDDLE_ROUNDED(__##name##2float, float, (T x), to_real<float, rounding>(x))
__HEDDLE_CONVERSIONS(int, int)
__HEDDLE_CONVERSIONS(uint, unsigned)
__HEDDLE_CONVERSIONS(ll, long long)
__HEDDLE_CONVERSIONS(ull, unsigned long long)
__HEDDLE_ROUNDED(__double2float, float, (double x), to_real<float, rounding>(x))
__HEDDLE_ROUNDED(__ll2double, double, (long long x), to_real<double, rounding>(x))
__HEDDLE_ROUNDED(__ull2double, double, (unsigned long long x), to_real<double, rounding>(x))
__HEDDLE_ANYWHERE double __int2double_rn(int x) { return x; }
__HEDDLE_ANYWHERE double __uint2double_rn(unsigned x) { return x; }

#define __HEDDLE_ARITHMETIC(prefix, T) \
    __HEDDLE_ROUNDED(prefix##add, T, (T a, T b), add<rounding>(a, b)) \
    __HEDDLE_ROUNDED(prefix##sub, T, (T a, T b), add<rounding>(a, -b)) \
    __HEDDLE_ROUNDED(prefix##mul, T, (T a, T b), multiply<rounding>(a, b)) \
    __HEDDLE_ROUNDED(prefix##div, T, (T a, T b), divide<rounding>(a, b)) \
    __HEDDLE_ROUNDED(prefix##rcp, T, (T x), divide<rounding>(T(1), x)) \
    __HEDDLE_ROUNDED(prefix##sqrt, T, (T x), square_root<rounding>(x))
__HEDDLE_ARITHMETIC(__f, float)
__HEDDLE_ARITHMETIC(__d, double)
__HEDDLE_ROUNDED(__fmaf, float, (float a, float b, float c), multiply_add<rounding>(a, b, c))
__HEDDLE_ROUNDED(__fmaf_ieee, float, (float a, float b, float c), multiply_add<rounding>(a, b, c))
__HEDDLE_ROUNDED(__fma, double, (double a, double b, double c), multiply_add<rounding>(a, b, c))
__HEDDLE_ANYWHERE float __frsqrt_rn(float x) { return 1 / __builtin_sqrt(x); }

#define __HEDDLE_REINTERPRET(name, To, From) __HEDDLE_ANYWHERE To name(From x) { return __builtin_bit_cast(To, x); }
__HEDDLE_REINTERPRET(__float_as_int, int, float)
__HEDDLE_REINTERPRET(__float_as_uint, unsigned, float)
__HEDDLE_REINTERPRET(__int_as_float, float, int)
__HEDDLE_REINTERPRET(__uint_as_float, float, unsigned)
__HEDDLE_REINTERPRET(__double_as_longlong, long long, double)
__HEDDLE_REINTERPRET(__longlong_as_double, double, long long)
__HEDDLE_ANYWHERE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__HEDDLE_ANYWHERE int __double2loint(double x) { return __double_as_longlong(x); }
__HEDDLE_ANYWHERE double __hiloint2double(int high, int low) { return __longlong_as_double(__heddle::join(low, high)); }
// clang-format on
