// Integer functions and bit intrinsics. Each is defined for every argument, as on a GPU.
#pragma once

#include "vectors.cuh"

// clang-format off
#define __HEDDLE_MIN_MAX(minimum, maximum, Result, A, B) \
    __HEDDLE_PREFERRED Result minimum(A a, B b) { return __heddle::lesser<Result>(a, b); } \
    __HEDDLE_PREFERRED Result maximum(A a, B b) { return __heddle::greater<Result>(a, b); }
#define __HEDDLE_INTEGER(T) \
    __HEDDLE_MIN_MAX(min, max, T, T, T) \
    __HEDDLE_MIN_MAX(min, max, unsigned T, unsigned T, unsigned T) \
    __HEDDLE_MIN_MAX(min, max, unsigned T, T, unsigned T) \
    __HEDDLE_MIN_MAX(min, max, unsigned T, unsigned T, T) \
    static __HEDDLE_INLINE T abs(T x) { return __builtin_elementwise_abs(x); }

__HEDDLE_INTEGER(int)
__HEDDLE_INTEGER(long)
__HEDDLE_INTEGER(long long)
__HEDDLE_MIN_MAX(umin, umax, unsigned, unsigned, unsigned)
__HEDDLE_MIN_MAX(llmin, llmax, long long, long long, long long)
__HEDDLE_MIN_MAX(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
static __HEDDLE_INLINE long labs(long x) { return abs(x); }
static __HEDDLE_INLINE long long llabs(long long x) { return abs(x); }

__HEDDLE_INLINE int __popc(unsigned x) { return __builtin_popcount(x); }
__HEDDLE_INLINE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__HEDDLE_INLINE int __clz(int x) { return __builtin_clzg(unsigned(x), 32); }
__HEDDLE_INLINE int __clzll(long long x) { return __builtin_clzg((unsigned long long)x, 64); }
__HEDDLE_INLINE int __ffs(int x) { return __builtin_ffs(x); }
__HEDDLE_INLINE int __ffsll(long long x) { return __builtin_ffsll(x); }
__HEDDLE_INLINE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__HEDDLE_INLINE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
__HEDDLE_INLINE unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__HEDDLE_INLINE unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__HEDDLE_INLINE unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

__HEDDLE_INLINE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
__HEDDLE_INLINE int __mul24(int a, int b) { return unsigned(a << 8 >> 8) * unsigned(b << 8 >> 8); }
__HEDDLE_INLINE int __mulhi(int a, int b) { return (long long)a * b >> 32; }
__HEDDLE_INLINE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
__HEDDLE_INLINE long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
__HEDDLE_INLINE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned __int128)a * b >> 64;
}
__HEDDLE_INLINE int __hadd(int a, int b) { return ((long long)a + b) >> 1; }
__HEDDLE_INLINE int __rhadd(int a, int b) { return ((long long)a + b + 1) >> 1; }
__HEDDLE_INLINE unsigned __uhadd(unsigned a, unsigned b) { return ((long long)a + b) >> 1; }
__HEDDLE_INLINE unsigned __urhadd(unsigned a, unsigned b) { return ((long long)a + b + 1) >> 1; }
__HEDDLE_INLINE unsigned __sad(int a, int b, unsigned sum) { return sum + max(a, b) - min(a, b); }
__HEDDLE_INLINE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + max(a, b) - min(a, b); }

namespace __heddle {
__HEDDLE_INLINE unsigned long long join(unsigned low, unsigned high) { return (unsigned long long)high << 32 | low; }
}  // namespace __heddle

#define __HEDDLE_FUNNEL_SHIFT(name, shift) \
    __HEDDLE_INLINE unsigned name(unsigned low, unsigned high, unsigned n) { return __heddle::join(low, high) shift; }
__HEDDLE_FUNNEL_SHIFT(__funnelshift_l, << n % 32 >> 32)
__HEDDLE_FUNNEL_SHIFT(__funnelshift_lc, << min(n, 32u) >> 32)
__HEDDLE_FUNNEL_SHIFT(__funnelshift_r, >> n % 32)
__HEDDLE_FUNNEL_SHIFT(__funnelshift_rc, >> min(n, 32u))
// clang-format on

__HEDDLE_INLINE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
    unsigned result = 0;
#pragma unroll
    for (int i = 0; i < 4; ++i) {
        result |= (__heddle::join(low, high) >> 8 * (selector >> 4 * i & 7) & 0xff) << 8 * i;
    }
    return result;
}

// The place of the set bit that is the `offset`th from `base`, upwards or downwards, or all ones if there is none.
__HEDDLE_INLINE unsigned __fns(unsigned mask, unsigned base, int offset) {
    if (offset == 0) {
        return mask >> base & 1 ? base : ~0u;
    }
    const int step = offset > 0 ? 1 : -1;
    for (unsigned place = base; place < 32; place += step) {
        offset -= mask >> place & 1 ? step : 0;
        if (offset == 0) {
            return place;
        }
    }
    return ~0u;
}
