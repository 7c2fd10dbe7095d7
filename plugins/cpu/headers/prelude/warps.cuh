// Shuffles, votes, matches and reductions among the lanes of a warp.
#pragma once

#include "integers.cuh"
#include "threads.cuh"

namespace __heddle {

// Moves a value of any size, a word at a time.
template <class T>
__HEDDLE_INLINE T shuffle(unsigned mask, T value, unsigned source) {
    if constexpr (sizeof(T) == 4 && __is_arithmetic(T)) {
        return __builtin_bit_cast(T, __heddle_shuffle(mask, __builtin_bit_cast(unsigned, value), source));
    } else {
        unsigned words[(sizeof(T) + 3) / 4] = {};
        __builtin_memcpy(words, &value, sizeof(T));
#pragma unroll
        for (unsigned& word : words) {
            word = __heddle_shuffle(mask, word, source);
        }
        __builtin_memcpy(&value, words, sizeof(T));
        return value;
    }
}

// The lane that each kind of shuffle reads. A GPU looks at five bits of the operand only.
__HEDDLE_INLINE unsigned lane_at(unsigned index, unsigned width) {
    return (lane() & -width) | (index % 32 & (width - 1));
}
__HEDDLE_INLINE unsigned lane_up(unsigned delta, unsigned width) {
    return (lane() & (width - 1)) >= delta % 32 ? lane() - delta % 32 : lane();
}
__HEDDLE_INLINE unsigned lane_within(unsigned source, unsigned width) {
    return source <= (lane() | (width - 1)) % 32 ? source : lane();
}
__HEDDLE_INLINE unsigned lane_down(unsigned delta, unsigned width) {
    return lane_within(lane() + delta % 32, width);
}
__HEDDLE_INLINE unsigned lane_xor(unsigned bits, unsigned width) {
    return lane_within(lane() ^ bits % 32, width);
}

// Combines the values of the live lanes of `mask`, from the lowest.
template <class T, class Operation>
__HEDDLE_INLINE T fold_lanes(unsigned mask, T value, Operation operation) {
    unsigned rest = __heddle_ballot(mask, 1);
    T result = shuffle(mask, value, __ffs(rest) - 1);
    while (rest &= rest - 1) {
        result = operation(result, shuffle(mask, value, __ffs(rest) - 1));
    }
    return result;
}

// The live lanes of `mask` whose value has the same bits as the caller's.
template <class T>
__HEDDLE_INLINE unsigned matching_lanes(unsigned mask, T value) {
    unsigned long long bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(T));
    unsigned result = 0;
    for (unsigned rest = __heddle_ballot(mask, 1); rest != 0; rest &= rest - 1) {
        result |= shuffle(mask, bits, __ffs(rest) - 1) == bits ? rest & -rest : 0;
    }
    return result;
}

}  // namespace __heddle

// clang-format off
__HEDDLE_INLINE void __syncwarp(unsigned mask = ~0u) { __heddle_ballot(mask, 0); }
__HEDDLE_INLINE unsigned __activemask() { return __heddle_active_mask(); }
__HEDDLE_INLINE unsigned __ballot_sync(unsigned mask, int predicate) { return __heddle_ballot(mask, predicate); }
__HEDDLE_INLINE int __any_sync(unsigned mask, int predicate) { return __heddle_ballot(mask, predicate) != 0; }
__HEDDLE_INLINE int __all_sync(unsigned mask, int predicate) { return __heddle_ballot(mask, !predicate) == 0; }
__HEDDLE_INLINE int __uni_sync(unsigned mask, int p) { return __all_sync(mask, p) | !__any_sync(mask, p); }
// clang-format on

// Unary plus promotes a narrow integer to int, as CUDA's overloads do.
#define __HEDDLE_SHUFFLE(name, source)                                                                        \
    template <class T>                                                                                        \
    __HEDDLE_INLINE auto name(unsigned mask, T value, unsigned operand, int width = 32) -> decltype(+value) { \
        return __heddle::shuffle(mask, +value, __heddle::source(operand, width));                             \
    }
__HEDDLE_SHUFFLE(__shfl_sync, lane_at)
__HEDDLE_SHUFFLE(__shfl_up_sync, lane_up)
__HEDDLE_SHUFFLE(__shfl_down_sync, lane_down)
__HEDDLE_SHUFFLE(__shfl_xor_sync, lane_xor)

template <class T>
__HEDDLE_INLINE __heddle::If<sizeof(T) <= 8, unsigned> __match_any_sync(unsigned mask, T value) {
    return __heddle::matching_lanes(mask, value);
}

template <class T>
__HEDDLE_INLINE __heddle::If<sizeof(T) <= 8, unsigned> __match_all_sync(unsigned mask, T value, int* all_equal) {
    const unsigned live = __heddle_ballot(mask, 1);
    *all_equal = __heddle::matching_lanes(mask, value) == live;
    return *all_equal ? live : 0;
}

#define __HEDDLE_REDUCE(name, combined)                                                                              \
    template <class T>                                                                                               \
    __HEDDLE_INLINE auto __reduce_##name##_sync(unsigned mask, T value)->decltype(value | 0) {                       \
        return __heddle::fold_lanes(mask, +value, [](auto a, auto b) __attribute__((nodebug)) { return combined; }); \
    }
__HEDDLE_REDUCE(add, unsigned(a) + b)
__HEDDLE_REDUCE(min, min(a, b))
__HEDDLE_REDUCE(max, max(a, b))
__HEDDLE_REDUCE(and, (a & b))
__HEDDLE_REDUCE(or, a | b)
__HEDDLE_REDUCE(xor, a ^ b)
