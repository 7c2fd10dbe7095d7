// All that the headers ask of the run time. Besides these, the loader binds `__heddle_c_NAME` to the host's NAME.
#pragma once

#include "language.cuh"

extern "C" {
// 0-2 are threadIdx, 3-5 blockIdx, 6-8 blockDim, 9-11 gridDim and 12 the lane.
__device__ __attribute__((const)) unsigned __heddle_index(int which);
// Waits for the block's live threads, and gives how many of them passed a predicate other than zero.
__device__ int __heddle_barrier(int predicate);
// Gives the caller's own value if the source lane takes no part.
__device__ unsigned __heddle_shuffle(unsigned mask, unsigned value, unsigned source_lane);
__device__ unsigned __heddle_ballot(unsigned mask, int predicate);
__device__ unsigned __heddle_active_mask();
// a * b + c, rounded down, towards zero or up for a direction of -1, 0 or 1.
__device__ __attribute__((const)) double __heddle_directed_fma(double a, double b, double c, int direction);
[[noreturn]] __device__ void __heddle_assert_fail(const char* expression, const char* file, int line);
[[noreturn]] __device__ void __heddle_trap();
}
