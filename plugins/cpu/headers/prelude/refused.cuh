// What only a GPU has. Each is declared so that a use gets an error that says so, at its line.
#pragma once

#include "vectors.cuh"

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
#ifndef __HEDDLE_HOST_CODE__
typedef struct CUstream_st* cudaStream_t;
typedef enum cudaError { cudaSuccess } cudaError_t;
#endif
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

// clang-format off
#define __HEDDLE_REFUSED(what) __attribute__((device, unavailable(what " cannot run on the CPU")))
#define __HEDDLE_REFUSE(name, what) template <class T = int, class... A> __HEDDLE_REFUSED(what) T name(A...);

// Each texture reference of older programs names one of these.
__HEDDLE_REFUSED("a texture") const int cudaReadModeElementType = 0, cudaReadModeNormalizedFloat = 1;
#define __HEDDLE_TEXTURE(name) __HEDDLE_REFUSE(name, "a texture")
#define __HEDDLE_SHAPE(shape) \
    __HEDDLE_TEXTURE(tex##shape) __HEDDLE_TEXTURE(tex##shape##Lod) __HEDDLE_TEXTURE(tex##shape##Grad) \
    __HEDDLE_REFUSE(surf##shape##read, "a surface") __HEDDLE_REFUSE(surf##shape##write, "a surface")
__HEDDLE_SHAPE(1D) __HEDDLE_SHAPE(2D) __HEDDLE_SHAPE(3D) __HEDDLE_SHAPE(Cubemap)
__HEDDLE_SHAPE(1DLayered) __HEDDLE_SHAPE(2DLayered) __HEDDLE_SHAPE(CubemapLayered)
__HEDDLE_TEXTURE(tex1Dfetch) __HEDDLE_TEXTURE(tex2Dgather)

#define __HEDDLE_SPACE(Space, space) \
    __HEDDLE_REFUSE(__is##Space, "a test of an address space") \
    __HEDDLE_REFUSE(__cvta_generic_to_##space, "a conversion between address spaces") \
    __HEDDLE_REFUSE(__cvta_##space##_to_generic, "a conversion between address spaces")
__HEDDLE_SPACE(Global, global) __HEDDLE_SPACE(Shared, shared) __HEDDLE_SPACE(Local, local)
__HEDDLE_SPACE(Constant, constant) __HEDDLE_SPACE(GridConstant, grid_constant)

__HEDDLE_REFUSE(cudaLaunchDevice, "a launch from a kernel")
__HEDDLE_REFUSE(cudaGraphLaunch, "a launch from a kernel")
__HEDDLE_REFUSE(__barrier_sync, "a named barrier")
__HEDDLE_REFUSE(__barrier_sync_count, "a named barrier")
#define __cluster_dims__(...) _Pragma("GCC error \"a cluster of blocks cannot run on the CPU\"")
    // clang-format on
