// The math functions that CUDA has and C lacks. All are worked out in double, in templates that cost little unused.
#pragma once

#include "math.cuh"

namespace __heddle {

constexpr double pi = 3.141592653589793;
constexpr double root_pi = 1.772453850905516;
constexpr double root_two = 1.4142135623730951;

// sin(pi * x + quarters * pi / 2). The argument is reduced before pi can round it.
template <class T>
__HEDDLE_INLINE T sin_pi(T x, int quarters) {
    const T turn = fmod(x, T(2));
    const T nearest = rint(2 * turn);
    const T angle = (turn - nearest / 2) * pi;
    const int quadrant = __double2int_rn(nearest) + quarters;
    const T size = quadrant & 1 ? cos(angle) : sin(angle);
    if (size == 0) {
        return quarters == 0 ? copysign(T(0), x) : 0;
    }
    return quadrant & 2 ? -size : size;
}

// exp(x * x) * erfc(x).
template <class T>
__HEDDLE_INLINE T scaled_erfc(T x) {
    if (x < 25) {
        const T square = x * x;
        return x < -27 ? __INFINITY__ : exp(square) * (1 + fma(x, x, -square)) * erfc(x);
    }
    T series = 1;
    for (int odd = 15; odd > 0; odd -= 2) {
        series = 1 - series * odd / (2 * x * x);
    }
    return series / root_pi / x;
}

// The x >= 0 with erf(x) = head and erfc(x) = tail, by Newton's method on the smaller of the two, which is exact.
template <class T>
__HEDDLE_INLINE T inverse_erf(T head, T tail) {
    if (!(tail > 0)) {
        return tail == 0 ? __INFINITY__ : __NAN__;
    }
    T x = head < tail ? head : sqrt(-log(tail));
    for (int step = 0; step < 6; ++step) {
        if (head < tail) {
            x -= (erf(x) - head) * exp(x * x) * (root_pi / 2);
        } else {
            const T scaled = scaled_erfc(x);
            x += (log(scaled) - fma(x, x, log(tail))) * scaled * (root_pi / 2);
        }
    }
    return x;
}

template <class T>
__HEDDLE_INLINE T inverse_erfc(T y) {
    return y > 1 ? -inverse_erf(y - 1, 2 - y) : inverse_erf(1 - y, y);
}

// The modified Bessel function of order 0 or 1, by its power series, whose terms have one sign.
template <class T>
__HEDDLE_INLINE T bessel_i(T x, int order) {
    T term = order == 0 ? 1 : x / 2;
    T sum = term;
    for (int k = 1; fabs(term) > fabs(sum) * 0x1p-60; ++k) {
        term *= x / (2 * k) * (x / (2 * (k + order)));
        sum += term;
    }
    return x != x ? x : sum;
}

template <class D, class T>
__HEDDLE_INLINE D length(int count, const T* parts) {
    D sum = 0;
    for (int i = 0; i < count; ++i) {
        sum = hypot(sum, D(parts[i]));
    }
    return sum;
}

}  // namespace __heddle

// clang-format off
#define __HEDDLE_SPECIAL(name, ...) \
    template <class T = double> __HEDDLE_MATH double name(double value) { const T x = value; return __VA_ARGS__; } \
    template <class T = double> __HEDDLE_MATH float name##f(float x) { return name(T(x)); } \
    template <class T, __heddle::If<__is_same(T, float)> = 0> __HEDDLE_MATH float name(T x) { return name##f(x); }
__HEDDLE_SPECIAL(sinpi, __heddle::sin_pi(x, 0))
__HEDDLE_SPECIAL(cospi, __heddle::sin_pi(x, 1))
__HEDDLE_SPECIAL(rcbrt, 1 / cbrt(x))
__HEDDLE_SPECIAL(erfcx, __heddle::scaled_erfc(x))
__HEDDLE_SPECIAL(erfinv, copysign(__heddle::inverse_erf(fabs(x), 1 - fabs(x)), x))
__HEDDLE_SPECIAL(erfcinv, __heddle::inverse_erfc(x))
__HEDDLE_SPECIAL(normcdf, erfc(-x / __heddle::root_two) / 2)
__HEDDLE_SPECIAL(normcdfinv, -__heddle::root_two * __heddle::inverse_erfc(2 * x))
__HEDDLE_SPECIAL(cyl_bessel_i0, __heddle::bessel_i(x, 0))
__HEDDLE_SPECIAL(cyl_bessel_i1, __heddle::bessel_i(x, 1))

#define __HEDDLE_SPECIALS(T, f) \
    template <class D = double> __HEDDLE_MATH T rhypot##f(T x, T y) { return 1 / hypot(D(x), D(y)); } \
    template <class D = double> __HEDDLE_MATH T norm3d##f(T x, T y, T z) { return hypot(hypot(D(x), y), z); } \
    template <class D = double> __HEDDLE_MATH T rnorm3d##f(T x, T y, T z) { return 1 / norm3d(D(x), y, z); } \
    template <class D = double> __HEDDLE_MATH T norm4d##f(T x, T y, T z, T w) { return hypot(norm3d(D(x), y, z), w); } \
    template <class D = double> __HEDDLE_MATH T rnorm4d##f(T x, T y, T z, T w) { return 1 / norm4d(D(x), y, z, w); } \
    template <class D = double> __HEDDLE_MATH T norm##f(int n, const T* x) { return __heddle::length<D>(n, x); } \
    template <class D = double> __HEDDLE_MATH T rnorm##f(int n, const T* x) { return 1 / __heddle::length<D>(n, x); } \
    template <class D = double> \
    __HEDDLE_MATH void sincospi##f(T x, T* sine, T* cosine) { *sine = sinpi(D(x)); *cosine = cospi(D(x)); }
__HEDDLE_SPECIALS(double, )
__HEDDLE_SPECIALS(float, f)
// clang-format on
