// Atomics, fences, and the loads and stores that carry a cache hint.
#pragma once

#include "vectors.cuh"

namespace __heddle {

// Replaces `*address` by `change(*address)` in one step, and gives the old value.
template <class T, class Change>
__HEDDLE_INLINE T update(T* address, Change change) {
    T found = __atomic_load_n(address, __ATOMIC_RELAXED);
    T old;
    do {
        old = found;
        found = __sync_val_compare_and_swap(address, old, change(old));
    } while (found != old);
    return old;
}

}  // namespace __heddle

// clang-format off
// Each takes only some types, so that a program can add its own for the others, such as atomicMax for float.
#define __HEDDLE_ATOMIC(name, builtin, allowed) \
    template <class T> \
    __HEDDLE_INLINE __heddle::If<allowed, T> name(T* address, __heddle::Same<T> value) { \
        return __atomic_##builtin(address, value, __ATOMIC_RELAXED); \
    }
__HEDDLE_ATOMIC(atomicAdd, fetch_add, __is_arithmetic(T))
__HEDDLE_ATOMIC(atomicSub, fetch_sub, __is_integral(T))
__HEDDLE_ATOMIC(atomicMin, fetch_min, __is_integral(T))
__HEDDLE_ATOMIC(atomicMax, fetch_max, __is_integral(T))
__HEDDLE_ATOMIC(atomicAnd, fetch_and, __is_integral(T))
__HEDDLE_ATOMIC(atomicOr, fetch_or, __is_integral(T))
__HEDDLE_ATOMIC(atomicXor, fetch_xor, __is_integral(T))
__HEDDLE_ATOMIC(atomicExch, exchange_n, __is_integral(T))

__HEDDLE_INLINE float atomicExch(float* address, float value) {
    return __builtin_bit_cast(float, atomicExch((int*)address, __builtin_bit_cast(int, value)));
}
// As on a GPU, each member is atomic by itself.
template <int = 0> __HEDDLE_INLINE float2 atomicAdd(float2* at, float2 value) {
    return {atomicAdd(&at->x, value.x), atomicAdd(&at->y, value.y)};
}
template <int = 0> __HEDDLE_INLINE float4 atomicAdd(float4* at, float4 value) {
    return {atomicAdd(&at->x, value.x), atomicAdd(&at->y, value.y), atomicAdd(&at->z, value.z),
            atomicAdd(&at->w, value.w)};
}
template <class T>
__HEDDLE_INLINE T atomicCAS(T* address, __heddle::If<__is_integral(T), T> old, __heddle::Same<T> value) {
    return __sync_val_compare_and_swap(address, old, value);
}
__HEDDLE_INLINE unsigned atomicInc(unsigned* address, unsigned last) {
    return __heddle::update(address, [=](unsigned old) __attribute__((nodebug)) {
        return old >= last ? 0 : old + 1;
    });
}
__HEDDLE_INLINE unsigned atomicDec(unsigned* address, unsigned last) {
    return __heddle::update(address, [=](unsigned old) __attribute__((nodebug)) {
        return old == 0 || old > last ? last : old - 1;
    });
}

// A CPU's atomics have one scope.
#define __HEDDLE_SCOPES(name) \
    template <class T, class... V> __HEDDLE_INLINE T name##_block(T* at, V... values) { return name(at, values...); } \
    template <class T, class... V> __HEDDLE_INLINE T name##_system(T* at, V... values) { return name(at, values...); }
__HEDDLE_SCOPES(atomicAdd) __HEDDLE_SCOPES(atomicSub) __HEDDLE_SCOPES(atomicMin) __HEDDLE_SCOPES(atomicMax)
__HEDDLE_SCOPES(atomicAnd) __HEDDLE_SCOPES(atomicOr) __HEDDLE_SCOPES(atomicXor) __HEDDLE_SCOPES(atomicExch)
__HEDDLE_SCOPES(atomicCAS) __HEDDLE_SCOPES(atomicInc) __HEDDLE_SCOPES(atomicDec)

// One CPU thread runs a whole block, so within it only the compiler could reorder accesses.
__HEDDLE_INLINE void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
__HEDDLE_INLINE void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
__HEDDLE_INLINE void __threadfence_system() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

#define __HEDDLE_LOAD(name) template <class T> __HEDDLE_INLINE T name(const T* address) { return *address; }
#define __HEDDLE_STORE(name) \
    template <class T> __HEDDLE_INLINE void name(T* address, __heddle::Same<T> value) { *address = value; }
__HEDDLE_LOAD(__ldg) __HEDDLE_LOAD(__ldca) __HEDDLE_LOAD(__ldcs) __HEDDLE_LOAD(__ldlu)
__HEDDLE_STORE(__stwb) __HEDDLE_STORE(__stcg) __HEDDLE_STORE(__stcs) __HEDDLE_STORE(__stwt)

// These two are used to see another block's stores, so the compiler may not reuse an earlier load.
#define __HEDDLE_FRESH_LOAD(name) \
    template <class T> __HEDDLE_INLINE T name(const T* address) { __threadfence_block(); return *address; }
__HEDDLE_FRESH_LOAD(__ldcg) __HEDDLE_FRESH_LOAD(__ldcv)
    // clang-format on
