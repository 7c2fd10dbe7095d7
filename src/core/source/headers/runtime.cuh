// <cuda_runtime.h>, <cuda.h> and their kin. The compiler has built in what a kernel can use of them.
#pragma once

#include <heddle/c/math.h>
#include <heddle/c/stdlib.h>

#ifndef CUDA_VERSION
#define CUDA_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#endif
