// The types and functions that cuda_fp16.h and cuda_bf16.h have in common, included once by each. They first define
// __HEDDLE_ONE and __HEDDLE_TWO, the scalar and the pair; __HEDDLE_FORMAT; and __HEDDLE_NAME(before, after), which puts
// "half" or "bfloat16" inside a function's name.
#pragma clang system_header

#include "narrow_real.cuh"

// clang-format off
#define __HEDDLE_PASTE(a, b) a##b
#define __HEDDLE_RAW(type) __HEDDLE_PASTE(type, _raw)
#define __HEDDLE_COMPOSE(a, b) __HEDDLE_PASTE(a, b)

struct __align__(2) __HEDDLE_RAW(__HEDDLE_ONE) { unsigned short x; };
struct __align__(4) __HEDDLE_RAW(__HEDDLE_TWO) { unsigned short x, y; };

struct __align__(2) __HEDDLE_ONE {
    unsigned short __x;

    __HEDDLE_ONE() = default;
    __HEDDLE_CONSTEXPR __HEDDLE_ONE(__HEDDLE_RAW(__HEDDLE_ONE) raw) : __x(raw.x) {}
    template <class Value, __heddle::If<__is_arithmetic(Value)> = 0>
    __HEDDLE_ANYWHERE __HEDDLE_ONE(Value x) : __x(__heddle::narrow<__HEDDLE_FORMAT, __heddle::Rounding::rn>(x)) {}
    // From the other 16-bit format.
    template <class Value, class = decltype(Value::__x)>
    __HEDDLE_ANYWHERE explicit __HEDDLE_ONE(Value x) : __HEDDLE_ONE(float(x)) {}
    // As templates these leave the type trivial to copy.
    template <int = 0> __HEDDLE_ANYWHERE __HEDDLE_ONE(const volatile __HEDDLE_ONE& other) : __x(other.__x) {}
    template <int = 0> __HEDDLE_ANYWHERE void operator=(__HEDDLE_ONE other) volatile { __x = other.__x; }

    __HEDDLE_CONSTEXPR operator __HEDDLE_RAW(__HEDDLE_ONE)() const { return {__x}; }
    __HEDDLE_ANYWHERE operator __HEDDLE_RAW(__HEDDLE_ONE)() const volatile { return {__x}; }
    __HEDDLE_ANYWHERE operator float() const { return __HEDDLE_FORMAT::widen(__x); }
    __HEDDLE_ANYWHERE operator float() const volatile { return __HEDDLE_FORMAT::widen(__x); }
    template <class Value, __heddle::If<__is_integral(Value) && !__is_same(Value, bool)> = 0>
    __HEDDLE_ANYWHERE explicit operator Value() const {
        return __heddle::to_integer<Value, __heddle::Rounding::rz>(float(*this));
    }
};

struct __align__(4) __HEDDLE_TWO {
    __HEDDLE_ONE x, y;

    __HEDDLE_TWO() = default;
    __HEDDLE_CONSTEXPR __HEDDLE_TWO(__HEDDLE_ONE x, __HEDDLE_ONE y) : x(x), y(y) {}
    __HEDDLE_CONSTEXPR __HEDDLE_TWO(__HEDDLE_RAW(__HEDDLE_TWO) raw)
        : x(__HEDDLE_RAW(__HEDDLE_ONE){raw.x}), y(__HEDDLE_RAW(__HEDDLE_ONE){raw.y}) {}
    __HEDDLE_CONSTEXPR operator __HEDDLE_RAW(__HEDDLE_TWO)() const { return {x.__x, y.__x}; }
};

// Conversions of one value.
__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAME(__ushort_as_, )(unsigned short x) { return __HEDDLE_RAW(__HEDDLE_ONE){x}; }
__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAME(__short_as_, )(short x) { return __HEDDLE_NAME(__ushort_as_, )(x); }
__HEDDLE_ANYWHERE unsigned short __HEDDLE_NAME(__, _as_ushort)(__HEDDLE_ONE x) { return x.__x; }
__HEDDLE_ANYWHERE short __HEDDLE_NAME(__, _as_short)(__HEDDLE_ONE x) { return x.__x; }
__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAME(__float2, )(float x) { return x; }
__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAME(__double2, )(double x) { return x; }
__HEDDLE_ANYWHERE float __HEDDLE_NAME(__, 2float)(__HEDDLE_ONE x) { return x; }
__HEDDLE_ANYWHERE signed char __HEDDLE_NAME(__, 2char_rz)(__HEDDLE_ONE x) { return (signed char)x; }
__HEDDLE_ANYWHERE unsigned char __HEDDLE_NAME(__, 2uchar_rz)(__HEDDLE_ONE x) { return (unsigned char)x; }

#define __HEDDLE_NARROW_FROM(before, Value) \
    __HEDDLE_ROUNDED(__HEDDLE_NAME(before, ), __HEDDLE_ONE, (Value x), \
                     Same<__HEDDLE_RAW(__HEDDLE_ONE)>{__heddle::narrow<__HEDDLE_FORMAT, rounding>(x)})
#define __HEDDLE_NARROW_INTEGER(name, Value) \
    __HEDDLE_NARROW_FROM(__##name##2, Value) \
    __HEDDLE_ROUNDED(__HEDDLE_NAME(__, 2##name), Value, (__HEDDLE_ONE x), to_integer<Value, rounding>(float(x)))
__HEDDLE_NARROW_FROM(__float2, float)
__HEDDLE_NARROW_INTEGER(short, short)
__HEDDLE_NARROW_INTEGER(ushort, unsigned short)
__HEDDLE_NARROW_INTEGER(int, int)
__HEDDLE_NARROW_INTEGER(uint, unsigned)
__HEDDLE_NARROW_INTEGER(ll, long long)
__HEDDLE_NARROW_INTEGER(ull, unsigned long long)

// Making pairs and taking them apart.
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAME(make_, 2)(__HEDDLE_ONE x, __HEDDLE_ONE y) { return {x, y}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAME(__halves2, 2)(__HEDDLE_ONE x, __HEDDLE_ONE y) { return {x, y}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_COMPOSE(__HEDDLE_NAME(__, 2), __HEDDLE_NAME(, 2))(__HEDDLE_ONE x) {
    return {x, x};
}
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAME(__float2, 2_rn)(float x) { return {x, x}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAME(__float22, 2_rn)(float2 a) { return {a.x, a.y}; }
__HEDDLE_ANYWHERE float2 __HEDDLE_NAME(__, 22float2)(__HEDDLE_TWO a) { return {a.x, a.y}; }
__HEDDLE_ANYWHERE float __low2float(__HEDDLE_TWO a) { return a.x; }
__HEDDLE_ANYWHERE float __high2float(__HEDDLE_TWO a) { return a.y; }
__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAME(__low2, )(__HEDDLE_TWO a) { return a.x; }
__HEDDLE_ANYWHERE __HEDDLE_ONE __HEDDLE_NAME(__high2, )(__HEDDLE_TWO a) { return a.y; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAME(__low2, 2)(__HEDDLE_TWO a) { return {a.x, a.x}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAME(__high2, 2)(__HEDDLE_TWO a) { return {a.y, a.y}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAME(__lows2, 2)(__HEDDLE_TWO a, __HEDDLE_TWO b) { return {a.x, b.x}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __HEDDLE_NAME(__highs2, 2)(__HEDDLE_TWO a, __HEDDLE_TWO b) { return {a.y, b.y}; }
__HEDDLE_ANYWHERE __HEDDLE_TWO __lowhigh2highlow(__HEDDLE_TWO a) { return {a.y, a.x}; }

// Each defines a function of scalars, and the one that applies it to both halves of pairs.
#define __HEDDLE_NARROW1(one, two, result) \
    __HEDDLE_INLINE __HEDDLE_ONE one(__HEDDLE_ONE a) { return result; } \
    __HEDDLE_INLINE __HEDDLE_TWO two(__HEDDLE_TWO a) { return {one(a.x), one(a.y)}; }
#define __HEDDLE_NARROW2(one, two, result) \
    __HEDDLE_INLINE __HEDDLE_ONE one(__HEDDLE_ONE a, __HEDDLE_ONE b) { return result; } \
    __HEDDLE_INLINE __HEDDLE_TWO two(__HEDDLE_TWO a, __HEDDLE_TWO b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define __HEDDLE_NARROW3(one, two, result) \
    __HEDDLE_INLINE __HEDDLE_ONE one(__HEDDLE_ONE a, __HEDDLE_ONE b, __HEDDLE_ONE c) { return result; } \
    __HEDDLE_INLINE __HEDDLE_TWO two(__HEDDLE_TWO a, __HEDDLE_TWO b, __HEDDLE_TWO c) { \
        return {one(a.x, b.x, c.x), one(a.y, b.y, c.y)}; \
    }

// A float has over twice the digits, so rounding its result again gives the correctly rounded one.
#define __HEDDLE_NARROW_OPERATOR(name, sign) \
    __HEDDLE_NARROW2(operator sign, operator sign, float(a) sign float(b)) \
    __HEDDLE_NARROW2(__h##name, __h##name##2, a sign b) \
    __HEDDLE_NARROW2(__h##name##_rn, __h##name##2_rn, a sign b) \
    __HEDDLE_NARROW2(__h##name##_sat, __h##name##2_sat, __saturatef(a sign b)) \
    __HEDDLE_INLINE __HEDDLE_ONE& operator sign##=(__HEDDLE_ONE& a, __HEDDLE_ONE b) { return a = a sign b; } \
    __HEDDLE_INLINE __HEDDLE_TWO& operator sign##=(__HEDDLE_TWO& a, __HEDDLE_TWO b) { return a = a sign b; }
__HEDDLE_NARROW_OPERATOR(add, +)
__HEDDLE_NARROW_OPERATOR(sub, -)
__HEDDLE_NARROW_OPERATOR(mul, *)
__HEDDLE_NARROW_OPERATOR(div, /)
__HEDDLE_INLINE __HEDDLE_TWO __h2div(__HEDDLE_TWO a, __HEDDLE_TWO b) { return a / b; }
__HEDDLE_NARROW1(operator+, operator+, a)
__HEDDLE_NARROW1(operator-, operator-, -float(a))
__HEDDLE_NARROW1(__hneg, __hneg2, -a)
__HEDDLE_NARROW1(__habs, __habs2, fabsf(a))
__HEDDLE_NARROW3(__hfma, __hfma2, __heddle::odd_multiply_add(a, b, c))
__HEDDLE_NARROW3(__hfma_sat, __hfma2_sat, __saturatef(__hfma(a, b, c)))
__HEDDLE_NARROW3(__hfma_relu, __hfma2_relu, float(__hfma(a, b, c)) <= 0 ? 0.0f : float(__hfma(a, b, c)))
__HEDDLE_INLINE __HEDDLE_TWO __hcmadd(__HEDDLE_TWO a, __HEDDLE_TWO b, __HEDDLE_TWO c) {
    return {__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

#define __HEDDLE_NARROW_STEP(Value, twice, sign, one) \
    __HEDDLE_INLINE Value& operator twice(Value& a) { return a = a sign one; } \
    __HEDDLE_INLINE Value operator twice(Value& a, int) { const Value old = a; twice a; return old; }
__HEDDLE_NARROW_STEP(__HEDDLE_ONE, ++, +, __HEDDLE_ONE(1.0f))
__HEDDLE_NARROW_STEP(__HEDDLE_ONE, --, -, __HEDDLE_ONE(1.0f))
__HEDDLE_NARROW_STEP(__HEDDLE_TWO, ++, +, __HEDDLE_TWO(1.0f, 1.0f))
__HEDDLE_NARROW_STEP(__HEDDLE_TWO, --, -, __HEDDLE_TWO(1.0f, 1.0f))

__HEDDLE_INLINE bool __hisnan(__HEDDLE_ONE a) { return isnan(float(a)); }
__HEDDLE_INLINE __HEDDLE_TWO __hisnan2(__HEDDLE_TWO a) { return {__hisnan(a.x), __hisnan(a.y)}; }
__HEDDLE_INLINE int __hisinf(__HEDDLE_ONE a) { return (float(a) == __INFINITY__) - (float(a) == -__INFINITY__); }

// Each comparison is false for NaN, and its form that ends in "u" is true.
#define __HEDDLE_NARROW_TEST(name, result) \
    __HEDDLE_INLINE bool __h##name(__HEDDLE_ONE a, __HEDDLE_ONE b) { return result; } \
    __HEDDLE_INLINE bool __hb##name##2(__HEDDLE_TWO a, __HEDDLE_TWO b) { \
        return __h##name(a.x, b.x) && __h##name(a.y, b.y); \
    } \
    __HEDDLE_INLINE unsigned __h##name##2_mask(__HEDDLE_TWO a, __HEDDLE_TWO b) { \
        return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u; \
    } \
    __HEDDLE_INLINE __HEDDLE_TWO __h##name##2(__HEDDLE_TWO a, __HEDDLE_TWO b) { \
        return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; \
    }
#define __HEDDLE_NARROW_COMPARISON(name, sign) \
    __HEDDLE_INLINE bool operator sign(__HEDDLE_ONE a, __HEDDLE_ONE b) { return float(a) sign float(b); } \
    __HEDDLE_INLINE bool operator sign(__HEDDLE_TWO a, __HEDDLE_TWO b) { return a.x sign b.x && a.y sign b.y; } \
    __HEDDLE_NARROW_TEST(name, !__hisnan(a) && !__hisnan(b) && a sign b) \
    __HEDDLE_NARROW_TEST(name##u, __hisnan(a) || __hisnan(b) || a sign b)
__HEDDLE_NARROW_COMPARISON(eq, ==)
__HEDDLE_NARROW_COMPARISON(ne, !=)
__HEDDLE_NARROW_COMPARISON(lt, <)
__HEDDLE_NARROW_COMPARISON(le, <=)
__HEDDLE_NARROW_COMPARISON(gt, >)
__HEDDLE_NARROW_COMPARISON(ge, >=)

// Of the two zeros, the negative one is the less.
__HEDDLE_NARROW2(__hmin, __hmin2, a == b ? float(short(a.__x) < 0 ? a : b) : fminf(a, b))
__HEDDLE_NARROW2(__hmax, __hmax2, a == b ? float(short(a.__x) < 0 ? b : a) : fmaxf(a, b))
__HEDDLE_NARROW2(__hmin_nan, __hmin2_nan, __hisnan(a) || __hisnan(b) ? __NAN__ : float(__hmin(a, b)))
__HEDDLE_NARROW2(__hmax_nan, __hmax2_nan, __hisnan(a) || __hisnan(b) ? __NAN__ : float(__hmax(a, b)))

#define __HEDDLE_NARROW_MATH(name) __HEDDLE_NARROW1(h##name, h2##name, name##f(a))
__HEDDLE_NARROW_MATH(sqrt) __HEDDLE_NARROW_MATH(rsqrt) __HEDDLE_NARROW_MATH(sin) __HEDDLE_NARROW_MATH(cos)
__HEDDLE_NARROW_MATH(exp) __HEDDLE_NARROW_MATH(exp2) __HEDDLE_NARROW_MATH(exp10) __HEDDLE_NARROW_MATH(tanh)
__HEDDLE_NARROW_MATH(log) __HEDDLE_NARROW_MATH(log2) __HEDDLE_NARROW_MATH(log10)
__HEDDLE_NARROW_MATH(floor) __HEDDLE_NARROW_MATH(ceil) __HEDDLE_NARROW_MATH(trunc) __HEDDLE_NARROW_MATH(rint)
__HEDDLE_NARROW1(htanh_approx, h2tanh_approx, tanhf(a))
__HEDDLE_NARROW1(hrcp, h2rcp, 1 / float(a))

__HEDDLE_INLINE __HEDDLE_ONE atomicAdd(__HEDDLE_ONE* address, __HEDDLE_ONE value) {
    const auto add = [=](unsigned short old)
                         __attribute__((nodebug)) { return (__builtin_bit_cast(__HEDDLE_ONE, old) + value).__x; };
    return __builtin_bit_cast(__HEDDLE_ONE, __heddle::update(&address->__x, add));
}

// As on a GPU, each half is atomic by itself.
__HEDDLE_INLINE __HEDDLE_TWO atomicAdd(__HEDDLE_TWO* address, __HEDDLE_TWO value) {
    return {atomicAdd(&address->x, value.x), atomicAdd(&address->y, value.y)};
}
// clang-format on

#undef __HEDDLE_ONE
#undef __HEDDLE_TWO
#undef __HEDDLE_FORMAT
#undef __HEDDLE_NAME
