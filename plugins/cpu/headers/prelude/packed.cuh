// Arithmetic on the bytes or the halves of a word.
#pragma once

#include "integers.cuh"

namespace __heddle {

template <class Part>
__HEDDLE_INLINE int part(unsigned word, int index) {
    return Part(word >> 8 * sizeof(Part) * index);
}

template <class Part>
__HEDDLE_INLINE int saturate(int x) {
    constexpr int most = (1 << (8 * sizeof(Part) - __is_signed(Part))) - 1;
    return min(max(x, __is_signed(Part) ? ~most : 0), most);
}

template <class Part, class Operation>
__HEDDLE_INLINE unsigned each_part(unsigned a, unsigned b, Operation operation) {
    unsigned result = 0;
#pragma unroll
    for (int i = 0; i < 4 / sizeof(Part); ++i) {
        const unsigned bits = operation(part<Part>(a, i), part<Part>(b, i));
        result |= (bits & ((1u << 8 * sizeof(Part)) - 1)) << 8 * sizeof(Part) * i;
    }
    return result;
}

}  // namespace __heddle

// clang-format off
// `result` is in terms of the parts `a` and `b`, as ints, and of their type `Part`.
#define __HEDDLE_PARTS(name, T, result) \
    template <class Part = T> __HEDDLE_INLINE unsigned name(unsigned x, unsigned y) { \
        return __heddle::each_part<Part>(x, y, [](int a, int b) __attribute__((always_inline, nodebug)) { \
            return result; \
        }); \
    }
#define __HEDDLE_SIGNED_PARTS(name, result) \
    __HEDDLE_PARTS(__v##name##2, short, result) __HEDDLE_PARTS(__v##name##4, signed char, result)
#define __HEDDLE_UNSIGNED_PARTS(name, result) \
    __HEDDLE_PARTS(__v##name##2, unsigned short, result) __HEDDLE_PARTS(__v##name##4, unsigned char, result)
#define __HEDDLE_ANY_PARTS(name, result) __HEDDLE_SIGNED_PARTS(name##s, result) __HEDDLE_UNSIGNED_PARTS(name##u, result)
#define __HEDDLE_COMPARE_PARTS(kind, name, sign) kind(set##name, a sign b) kind(cmp##name, -(a sign b))

__HEDDLE_UNSIGNED_PARTS(add, a + b)
__HEDDLE_UNSIGNED_PARTS(sub, a - b)
__HEDDLE_SIGNED_PARTS(addss, __heddle::saturate<Part>(a + b))
__HEDDLE_SIGNED_PARTS(subss, __heddle::saturate<Part>(a - b))
__HEDDLE_UNSIGNED_PARTS(addus, __heddle::saturate<Part>(a + b))
__HEDDLE_UNSIGNED_PARTS(subus, __heddle::saturate<Part>(a - b))
__HEDDLE_UNSIGNED_PARTS(haddu, (a + b) >> 1)
__HEDDLE_ANY_PARTS(avg, (a + b + (a + b >= 0)) >> 1)
__HEDDLE_ANY_PARTS(absdiff, abs(a - b))
__HEDDLE_ANY_PARTS(min, min(a, b))
__HEDDLE_ANY_PARTS(max, max(a, b))
__HEDDLE_COMPARE_PARTS(__HEDDLE_UNSIGNED_PARTS, eq, ==)
__HEDDLE_COMPARE_PARTS(__HEDDLE_UNSIGNED_PARTS, ne, !=)
__HEDDLE_COMPARE_PARTS(__HEDDLE_ANY_PARTS, lt, <)
__HEDDLE_COMPARE_PARTS(__HEDDLE_ANY_PARTS, le, <=)
__HEDDLE_COMPARE_PARTS(__HEDDLE_ANY_PARTS, gt, >)
__HEDDLE_COMPARE_PARTS(__HEDDLE_ANY_PARTS, ge, >=)

#define __HEDDLE_DOTS(T, Bytes, Halves) \
    __HEDDLE_INLINE T __dp4a(Bytes a, Bytes b, T sum) { \
        return unsigned(sum) + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; \
    } \
    __HEDDLE_INLINE T __dp2a_lo(Halves a, Bytes b, T sum) { return unsigned(sum) + a.x * b.x + a.y * b.y; } \
    __HEDDLE_INLINE T __dp2a_hi(Halves a, Bytes b, T sum) { return unsigned(sum) + a.x * b.z + a.y * b.w; } \
    __HEDDLE_DOT_OF_WORDS(__dp4a, T, Bytes, Bytes) \
    __HEDDLE_DOT_OF_WORDS(__dp2a_lo, T, Halves, Bytes) \
    __HEDDLE_DOT_OF_WORDS(__dp2a_hi, T, Halves, Bytes)
#define __HEDDLE_DOT_OF_WORDS(name, T, A, B) \
    __HEDDLE_INLINE T name(T a, T b, T sum) { return name(__builtin_bit_cast(A, a), __builtin_bit_cast(B, b), sum); }
__HEDDLE_DOTS(int, char4, short2)
__HEDDLE_DOTS(unsigned, uchar4, ushort2)

#define __HEDDLE_DERIVED_PARTS(n, add_parts) \
    __HEDDLE_INLINE unsigned __vneg##n(unsigned x) { return __vsub##n(0, x); } \
    __HEDDLE_INLINE unsigned __vnegss##n(unsigned x) { return __vsubss##n(0, x); } \
    __HEDDLE_INLINE unsigned __vabs##n(unsigned x) { return __vabsdiffs##n(x, 0); } \
    __HEDDLE_INLINE unsigned __vabsss##n(unsigned x) { return __vmaxs##n(x, __vnegss##n(x)); } \
    __HEDDLE_INLINE unsigned __vsads##n(unsigned x, unsigned y) { return add_parts(__vabsdiffs##n(x, y), ~0u / 255, 0u); } \
    __HEDDLE_INLINE unsigned __vsadu##n(unsigned x, unsigned y) { return add_parts(__vabsdiffu##n(x, y), ~0u / 255, 0u); }
__HEDDLE_DERIVED_PARTS(2, __dp2a_lo)
__HEDDLE_DERIVED_PARTS(4, __dp4a)

// The forms for dynamic programming. `pick` is min or max of whole words or of halves.
#define __HEDDLE_PICKS(name, kind, T, pick, sum) \
    __HEDDLE_INLINE T __vi##name##3_##kind(T a, T b, T c) { return pick(pick(a, b), c); } \
    __HEDDLE_INLINE T __viadd##name##_##kind(T a, T b, T c) { return pick(T(sum), c); }
#define __HEDDLE_CLAMPED_PICKS(name, kind, T, pick, larger) \
    __HEDDLE_INLINE T __vi##name##_##kind##_relu(T a, T b) { return larger(pick(a, b), 0); } \
    __HEDDLE_INLINE T __vi##name##3_##kind##_relu(T a, T b, T c) { return larger(__vi##name##3_##kind(a, b, c), 0); } \
    __HEDDLE_INLINE T __viadd##name##_##kind##_relu(T a, T b, T c) { return larger(__viadd##name##_##kind(a, b, c), 0); }
#define __HEDDLE_TELLING_PICKS(name, sign, T) \
    __HEDDLE_INLINE T __vib##name##_##sign##32(T a, T b, bool* is_a) { *is_a = name(a, b) == a; return name(a, b); } \
    __HEDDLE_INLINE unsigned __vib##name##_##sign##16x2(unsigned a, unsigned b, bool* high_is_a, bool* low_is_a) { \
        const unsigned picked = __v##name##sign##2(a, b); \
        *high_is_a = (picked ^ a) >> 16 == 0; \
        *low_is_a = (picked ^ a) << 16 == 0; \
        return picked; \
    }
#define __HEDDLE_ALL_PICKS(name) \
    __HEDDLE_PICKS(name, s32, int, name, unsigned(a) + b) \
    __HEDDLE_PICKS(name, u32, unsigned, name, a + b) \
    __HEDDLE_PICKS(name, s16x2, unsigned, __v##name##s2, __vadd2(a, b)) \
    __HEDDLE_PICKS(name, u16x2, unsigned, __v##name##u2, __vadd2(a, b)) \
    __HEDDLE_CLAMPED_PICKS(name, s32, int, name, max) \
    __HEDDLE_CLAMPED_PICKS(name, s16x2, unsigned, __v##name##s2, __vmaxs2) \
    __HEDDLE_TELLING_PICKS(name, s, int) \
    __HEDDLE_TELLING_PICKS(name, u, unsigned)
__HEDDLE_ALL_PICKS(min)
__HEDDLE_ALL_PICKS(max)
// clang-format on
