// What NVRTC has built in, for kernels that run on a CPU. The build precompiles it.
#pragma once
#pragma clang system_header

#include "prelude/integers.cuh"
#include "prelude/language.cuh"
#include "prelude/library.cuh"
#include "prelude/math.cuh"
#include "prelude/memory.cuh"
#include "prelude/packed.cuh"
#include "prelude/refused.cuh"
#include "prelude/rounding.cuh"
#include "prelude/runtime.cuh"
#include "prelude/special.cuh"
#include "prelude/threads.cuh"
#include "prelude/vectors.cuh"
#include "prelude/warps.cuh"
