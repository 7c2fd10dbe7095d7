// The part of the CUDA runtime that libheddle-cudart has. Names and numbers are NVIDIA's, since programs use both.
#pragma once

// NOLINTBEGIN: see above.
#include <stddef.h>

// Programs test these to learn which of NVIDIA's headers they have included.
#define __DRIVER_TYPES_H__
#define __CUDA_RUNTIME_API_H__

// X(name after "cudaError", number, what cudaGetErrorString says)
#define __HEDDLE_CUDA_ERRORS(X)                                            \
    X(InvalidValue, 1, "invalid argument")                                 \
    X(MemoryAllocation, 2, "out of memory")                                \
    X(InitializationError, 3, "initialization error")                      \
    X(InvalidConfiguration, 9, "invalid configuration argument")           \
    X(InvalidPitchValue, 12, "invalid pitch argument")                     \
    X(InvalidSymbol, 13, "invalid device symbol")                          \
    X(InvalidMemcpyDirection, 21, "invalid copy direction")                \
    X(InsufficientDriver, 35, "the driver is too old")                     \
    X(InvalidDeviceFunction, 98, "invalid device function")                \
    X(NoDevice, 100, "no device")                                          \
    X(InvalidDevice, 101, "invalid device ordinal")                        \
    X(InvalidKernelImage, 200, "the kernels cannot be loaded")             \
    X(InvalidResourceHandle, 400, "invalid resource handle")               \
    X(NotReady, 600, "device not ready")                                   \
    X(IllegalAddress, 700, "illegal memory access")                        \
    X(LaunchOutOfResources, 701, "too many resources requested to launch") \
    X(Assert, 710, "a kernel failed an assert")                            \
    X(LaunchFailure, 719, "a kernel failed")                               \
    X(NotSupported, 801, "operation not supported")                        \
    X(Unknown, 999, "unknown error")

// X(name after "cudaDevAttr", number, the member of cudaDeviceProp that has it)
#define __HEDDLE_CUDA_ATTRIBUTES(X)                                     \
    X(MaxThreadsPerBlock, 1, maxThreadsPerBlock)                        \
    X(MaxBlockDimX, 2, maxThreadsDim[0])                                \
    X(MaxBlockDimY, 3, maxThreadsDim[1])                                \
    X(MaxBlockDimZ, 4, maxThreadsDim[2])                                \
    X(MaxGridDimX, 5, maxGridSize[0])                                   \
    X(MaxGridDimY, 6, maxGridSize[1])                                   \
    X(MaxGridDimZ, 7, maxGridSize[2])                                   \
    X(MaxSharedMemoryPerBlock, 8, sharedMemPerBlock)                    \
    X(TotalConstantMemory, 9, totalConstMem)                            \
    X(WarpSize, 10, warpSize)                                           \
    X(MaxPitch, 11, memPitch)                                           \
    X(MaxRegistersPerBlock, 12, regsPerBlock)                           \
    X(ClockRate, 13, clockRate)                                         \
    X(TextureAlignment, 14, textureAlignment)                           \
    X(GpuOverlap, 15, deviceOverlap)                                    \
    X(MultiProcessorCount, 16, multiProcessorCount)                     \
    X(KernelExecTimeout, 17, kernelExecTimeoutEnabled)                  \
    X(Integrated, 18, integrated)                                       \
    X(CanMapHostMemory, 19, canMapHostMemory)                           \
    X(ComputeMode, 20, computeMode)                                     \
    X(ConcurrentKernels, 31, concurrentKernels)                         \
    X(EccEnabled, 32, ECCEnabled)                                       \
    X(PciBusId, 33, pciBusID)                                           \
    X(PciDeviceId, 34, pciDeviceID)                                     \
    X(TccDriver, 35, tccDriver)                                         \
    X(MemoryClockRate, 36, memoryClockRate)                             \
    X(GlobalMemoryBusWidth, 37, memoryBusWidth)                         \
    X(L2CacheSize, 38, l2CacheSize)                                     \
    X(MaxThreadsPerMultiProcessor, 39, maxThreadsPerMultiProcessor)     \
    X(AsyncEngineCount, 40, asyncEngineCount)                           \
    X(UnifiedAddressing, 41, unifiedAddressing)                         \
    X(ComputeCapabilityMajor, 75, major)                                \
    X(ComputeCapabilityMinor, 76, minor)                                \
    X(MaxSharedMemoryPerMultiprocessor, 81, sharedMemPerMultiprocessor) \
    X(ManagedMemory, 83, managedMemory)                                 \
    X(CooperativeLaunch, 95, cooperativeLaunch)                         \
    X(MaxSharedMemoryPerBlockOptin, 97, sharedMemPerBlockOptin)

#define __HEDDLE_ERROR(name, number, text) cudaError##name = number,
#define __HEDDLE_ATTRIBUTE(name, number, member) cudaDevAttr##name = number,
typedef enum cudaError { cudaSuccess = 0, __HEDDLE_CUDA_ERRORS(__HEDDLE_ERROR) } cudaError_t;
enum cudaDeviceAttr { __HEDDLE_CUDA_ATTRIBUTES(__HEDDLE_ATTRIBUTE) };

enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault
};
enum cudaComputeMode {
    cudaComputeModeDefault,
    cudaComputeModeExclusive,
    cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess
};
enum cudaFuncCache {
    cudaFuncCachePreferNone,
    cudaFuncCachePreferShared,
    cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual
};
enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
    cudaFuncAttributePreferredSharedMemoryCarveout
};
enum { cudaHostAllocDefault, cudaHostAllocPortable, cudaHostAllocMapped, cudaHostAllocWriteCombined = 4 };
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize };
enum { cudaHostRegisterDefault, cudaHostRegisterPortable, cudaHostRegisterMapped };
enum {
    cudaDeviceScheduleAuto,
    cudaDeviceScheduleSpin,
    cudaDeviceScheduleYield,
    cudaDeviceScheduleBlockingSync = 4,
    cudaDeviceMapHost = 8
};
enum { cudaCpuDeviceId = -1 };
enum { cudaStreamDefault, cudaStreamNonBlocking };
enum { cudaEventDefault, cudaEventBlockingSync, cudaEventDisableTiming };
enum { cudaMemAttachGlobal = 1, cudaMemAttachHost };
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;

// It keeps the members that CUDA 13 dropped. What a CPU has no figure for is 0.
struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem, totalConstMem, memPitch, textureAlignment, surfaceAlignment;
    size_t sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor;
    int major, minor, multiProcessorCount, warpSize, regsPerBlock, regsPerMultiprocessor;
    int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, maxThreadsDim[3], maxGridSize[3];
    int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize;
    int maxTexture1D, maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3];
    int integrated, canMapHostMemory, unifiedAddressing, managedMemory, concurrentManagedAccess;
    int deviceOverlap, asyncEngineCount, concurrentKernels, cooperativeLaunch, cooperativeMultiDeviceLaunch;
    int computeMode, computePreemptionSupported, kernelExecTimeoutEnabled, ECCEnabled, tccDriver;
    int pciDomainID, pciBusID, pciDeviceID;
};

#pragma GCC visibility push(default)
extern "C" {
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t error);
const char* cudaGetErrorString(cudaError_t error);

cudaError_t cudaGetDeviceCount(int* count);
cudaError_t cudaGetDevice(int* device);
cudaError_t cudaSetDevice(int device);
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device);
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device);
cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer);
cudaError_t cudaDriverGetVersion(int* version);
cudaError_t cudaRuntimeGetVersion(int* version);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaDeviceReset();

cudaError_t cudaMalloc(void** pointer, size_t bytes);
cudaError_t cudaMallocPitch(void** pointer, size_t* pitch, size_t row_bytes, size_t rows);
cudaError_t cudaMallocManaged(void** pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal);
cudaError_t cudaHostAlloc(void** pointer, size_t bytes, unsigned flags);
cudaError_t cudaFree(void* pointer);
cudaError_t cudaFreeHost(void* pointer);
cudaError_t cudaMemGetInfo(size_t* free_bytes, size_t* total_bytes);
cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind);
cudaError_t cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes, size_t rows,
                         cudaMemcpyKind kind);
cudaError_t cudaMemset(void* to, int byte, size_t bytes);
cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol);
cudaError_t cudaGetSymbolSize(size_t* bytes, const void* symbol);
cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice);
cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost);

cudaError_t cudaStreamCreate(cudaStream_t* stream);
cudaError_t cudaStreamDestroy(cudaStream_t stream);
cudaError_t cudaEventCreate(cudaEvent_t* event);
cudaError_t cudaEventDestroy(cudaEvent_t event);
cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream = nullptr);
cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end);

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared_bytes = 0,
                             cudaStream_t stream = nullptr);
// Clang turns <<<...>>> into a call of this.
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = nullptr);
}
#pragma GCC visibility pop
// NOLINTEND
