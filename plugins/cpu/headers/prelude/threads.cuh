// A thread's place in its grid, and the barriers of its block.
#pragma once

#include "runtime.cuh"
#include "vectors.cuh"

// The compiler turns each use into calls of __heddle_index.
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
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
