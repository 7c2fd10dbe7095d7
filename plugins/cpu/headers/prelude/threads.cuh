// A thread's place in its grid, and the barriers of its block.
#pragma once

#include "runtime.cuh"
#include "vectors.cuh"

namespace __heddle {

// Properties make `threadIdx.x` one call. A macro would take the name from programs that have their own `blockDim`.
template <int first>
struct Index {
    __declspec(property(get = get_x)) unsigned x;
    __declspec(property(get = get_y)) unsigned y;
    __declspec(property(get = get_z)) unsigned z;
    static __HEDDLE_INLINE unsigned get_x() { return __heddle_index(first); }
    static __HEDDLE_INLINE unsigned get_y() { return __heddle_index(first + 1); }
    static __HEDDLE_INLINE unsigned get_z() { return __heddle_index(first + 2); }
    __HEDDLE_INLINE operator uint3() const { return {get_x(), get_y(), get_z()}; }
    __HEDDLE_INLINE operator dim3() const { return {get_x(), get_y(), get_z()}; }
};

}  // namespace __heddle

constexpr __heddle::Index<0> threadIdx{};
constexpr __heddle::Index<3> blockIdx{};
constexpr __heddle::Index<6> blockDim{};
constexpr __heddle::Index<9> gridDim{};
constexpr int warpSize = 32;

// Clang has a built-in of this name, which only a GPU can run.
#define __syncthreads __heddle_syncthreads

// clang-format off
__HEDDLE_INLINE void __syncthreads() { __heddle_barrier(0); }
__HEDDLE_INLINE int __syncthreads_count(int predicate) { return __heddle_barrier(predicate); }
__HEDDLE_INLINE int __syncthreads_and(int predicate) { return __heddle_barrier(!predicate) == 0; }
__HEDDLE_INLINE int __syncthreads_or(int predicate) { return __heddle_barrier(predicate) != 0; }
// CUDA allows any sleep from none to twice the time asked for.
__HEDDLE_INLINE void __nanosleep(unsigned) {}

namespace __heddle {
__HEDDLE_INLINE unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
__HEDDLE_INLINE unsigned lane() { return __heddle_index(12); }
}  // namespace __heddle
// clang-format on
