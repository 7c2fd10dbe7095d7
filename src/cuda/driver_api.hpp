// The part of NVIDIA's driver interface that Heddle calls, declared here so that building needs no toolkit.
// tests/runtime/declarations_test.cpp checks every line against cuda.h.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// Named as in cuda.h, so that the handles are the same types.
struct CUctx_st;
struct CUstream_st;
struct CUevent_st;
struct CUmod_st;
struct CUfunc_st;
struct CUgreenCtx_st;
struct CUdevResourceDesc_st;

namespace heddle::cuda {

using Result = int;
using Address = std::uint64_t;
using ContextHandle = CUctx_st*;
using StreamHandle = CUstream_st*;
using EventHandle = CUevent_st*;
using ModuleHandle = CUmod_st*;
using FunctionHandle = CUfunc_st*;
using GreenHandle = CUgreenCtx_st*;
using DescriptorHandle = CUdevResourceDesc_st*;
using Uuid = std::array<unsigned char, 16>;

/// A CUdevResource that holds SMs.
struct alignas(8) SmResource {
    int type = 0;
    std::array<unsigned char, 92> before{};
    unsigned count = 0;
    std::array<unsigned char, 44> after{};
};

// X(our name, its name in cuda.h, value)
#define HEDDLE_DRIVER_CONSTANTS(X)                                                           \
    X(success, CUDA_SUCCESS, 0)                                                              \
    X(error_out_of_memory, CUDA_ERROR_OUT_OF_MEMORY, 2)                                      \
    X(error_not_initialized, CUDA_ERROR_NOT_INITIALIZED, 3)                                  \
    X(error_stub_library, CUDA_ERROR_STUB_LIBRARY, 34)                                       \
    X(error_no_device, CUDA_ERROR_NO_DEVICE, 100)                                            \
    X(error_ecc_uncorrectable, CUDA_ERROR_ECC_UNCORRECTABLE, 214)                            \
    X(error_nvlink_uncorrectable, CUDA_ERROR_NVLINK_UNCORRECTABLE, 220)                      \
    X(error_unsupported_ptx, CUDA_ERROR_UNSUPPORTED_PTX_VERSION, 222)                        \
    X(error_contained, CUDA_ERROR_CONTAINED, 226)                                            \
    X(error_not_ready, CUDA_ERROR_NOT_READY, 600)                                            \
    X(error_illegal_address, CUDA_ERROR_ILLEGAL_ADDRESS, 700)                                \
    X(error_launch_timeout, CUDA_ERROR_LAUNCH_TIMEOUT, 702)                                  \
    X(error_assert, CUDA_ERROR_ASSERT, 710)                                                  \
    X(error_hardware_stack, CUDA_ERROR_HARDWARE_STACK_ERROR, 714)                            \
    X(error_illegal_instruction, CUDA_ERROR_ILLEGAL_INSTRUCTION, 715)                        \
    X(error_misaligned_address, CUDA_ERROR_MISALIGNED_ADDRESS, 716)                          \
    X(error_invalid_address_space, CUDA_ERROR_INVALID_ADDRESS_SPACE, 717)                    \
    X(error_invalid_pc, CUDA_ERROR_INVALID_PC, 718)                                          \
    X(error_launch_failed, CUDA_ERROR_LAUNCH_FAILED, 719)                                    \
    X(error_tensor_memory_leak, CUDA_ERROR_TENSOR_MEMORY_LEAK, 721)                          \
    X(error_driver_mismatch, CUDA_ERROR_SYSTEM_DRIVER_MISMATCH, 803)                         \
    X(error_mps_client_terminated, CUDA_ERROR_MPS_CLIENT_TERMINATED, 810)                    \
    X(error_external_device, CUDA_ERROR_EXTERNAL_DEVICE, 911)                                \
    X(device_max_block_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1)                \
    X(device_max_block_x, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 2)                            \
    X(device_max_block_y, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, 3)                            \
    X(device_max_block_z, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, 4)                            \
    X(device_max_grid_x, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 5)                              \
    X(device_max_grid_y, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, 6)                              \
    X(device_max_grid_z, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, 7)                              \
    X(device_multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 16)                  \
    X(device_max_unit_threads, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 39)       \
    X(device_capability_major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 75)             \
    X(device_capability_minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 76)             \
    X(device_max_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 97)    \
    X(function_max_block_threads, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 0)                \
    X(function_static_shared_bytes, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, 1)                  \
    X(function_registers, CU_FUNC_ATTRIBUTE_NUM_REGS, 4)                                     \
    X(function_max_dynamic_shared_bytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 8) \
    X(pointer_device, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 9)                                \
    X(pointer_range_start, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, 11)                        \
    X(pointer_range_size, CU_POINTER_ATTRIBUTE_RANGE_SIZE, 12)                               \
    X(resource_sms, CU_DEV_RESOURCE_TYPE_SM, 1)                                              \
    X(split_finest, CU_DEV_SM_RESOURCE_SPLIT_IGNORE_SM_COSCHEDULING, 1)                      \
    X(green_default_stream, CU_GREEN_CTX_DEFAULT_STREAM, 1)                                  \
    X(stream_non_blocking, CU_STREAM_NON_BLOCKING, 1)                                        \
    X(event_timed, CU_EVENT_DEFAULT, 0)                                                      \
    X(event_untimed, CU_EVENT_DISABLE_TIMING, 2)                                             \
    X(host_memory_mapped, CU_MEMHOSTALLOC_DEVICEMAP, 2)

// X(name, the suffix of the symbol that has this prototype, parameters). Each returns a Result.
#define HEDDLE_DRIVER_FUNCTIONS(X)                                                                                 \
    X(cuDriverGetVersion, , (int*))                                                                                \
    X(cuInit, , (unsigned))                                                                                        \
    X(cuGetErrorName, , (Result, const char**))                                                                    \
    X(cuGetErrorString, , (Result, const char**))                                                                  \
    X(cuDeviceGetCount, , (int*))                                                                                  \
    X(cuDeviceGet, , (int*, int))                                                                                  \
    X(cuDeviceGetName, , (char*, int, int))                                                                        \
    X(cuDeviceGetAttribute, , (int*, int, int))                                                                    \
    X(cuDeviceGetUuid, _v2, (Uuid*, int))                                                                          \
    X(cuDeviceTotalMem, _v2, (std::size_t*, int))                                                                  \
    X(cuDevicePrimaryCtxRetain, , (ContextHandle*, int))                                                           \
    X(cuCtxGetCurrent, , (ContextHandle*))                                                                         \
    X(cuCtxGetDevice, , (int*))                                                                                    \
    X(cuCtxPushCurrent, _v2, (ContextHandle))                                                                      \
    X(cuCtxPopCurrent, _v2, (ContextHandle*))                                                                      \
    X(cuStreamCreate, , (StreamHandle*, unsigned))                                                                 \
    X(cuStreamGetCtx, , (StreamHandle, ContextHandle*))                                                            \
    X(cuStreamQuery, , (StreamHandle))                                                                             \
    X(cuStreamSynchronize, , (StreamHandle))                                                                       \
    X(cuStreamWaitEvent, , (StreamHandle, EventHandle, unsigned))                                                  \
    X(cuEventCreate, , (EventHandle*, unsigned))                                                                   \
    X(cuEventRecord, , (EventHandle, StreamHandle))                                                                \
    X(cuEventQuery, , (EventHandle))                                                                               \
    X(cuEventSynchronize, , (EventHandle))                                                                         \
    X(cuEventElapsedTime, , (float*, EventHandle, EventHandle))                                                    \
    X(cuEventDestroy, _v2, (EventHandle))                                                                          \
    X(cuMemGetInfo, _v2, (std::size_t*, std::size_t*))                                                             \
    X(cuMemAlloc, _v2, (Address*, std::size_t))                                                                    \
    X(cuMemFree, _v2, (Address))                                                                                   \
    X(cuPointerGetAttributes, , (unsigned, int*, void**, Address))                                                 \
    X(cuMemHostAlloc, , (void**, std::size_t, unsigned))                                                           \
    X(cuMemFreeHost, , (void*))                                                                                    \
    X(cuMemcpyHtoDAsync, _v2, (Address, const void*, std::size_t, StreamHandle))                                   \
    X(cuMemcpyDtoHAsync, _v2, (void*, Address, std::size_t, StreamHandle))                                         \
    X(cuMemcpyDtoDAsync, _v2, (Address, Address, std::size_t, StreamHandle))                                       \
    X(cuMemsetD8Async, , (Address, unsigned char, std::size_t, StreamHandle))                                      \
    X(cuMemsetD16Async, , (Address, unsigned short, std::size_t, StreamHandle))                                    \
    X(cuMemsetD32Async, , (Address, unsigned, std::size_t, StreamHandle))                                          \
    X(cuModuleLoadData, , (ModuleHandle*, const void*))                                                            \
    X(cuModuleUnload, , (ModuleHandle))                                                                            \
    X(cuModuleGetFunction, , (FunctionHandle*, ModuleHandle, const char*))                                         \
    X(cuModuleGetGlobal, _v2, (Address*, std::size_t*, ModuleHandle, const char*))                                 \
    X(cuFuncGetAttribute, , (int*, int, FunctionHandle))                                                           \
    X(cuFuncSetAttribute, , (FunctionHandle, int, int))                                                            \
    X(cuOccupancyMaxActiveBlocksPerMultiprocessor, , (int*, FunctionHandle, int, std::size_t))                     \
    X(cuLaunchKernel, ,                                                                                            \
      (FunctionHandle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, StreamHandle, void**, \
       void**))

// The same for green contexts. A driver before CUDA 12.5 lacks some.
#define HEDDLE_GREEN_FUNCTIONS(X)                                                                                  \
    X(cuDeviceGetDevResource, , (int, SmResource*, int))                                                           \
    X(cuDevSmResourceSplitByCount, , (SmResource*, unsigned*, const SmResource*, SmResource*, unsigned, unsigned)) \
    X(cuDevResourceGenerateDesc, , (DescriptorHandle*, SmResource*, unsigned))                                     \
    X(cuGreenCtxCreate, , (GreenHandle*, DescriptorHandle, int, unsigned))                                         \
    X(cuGreenCtxGetDevResource, , (GreenHandle, SmResource*, int))                                                 \
    X(cuCtxFromGreenCtx, , (ContextHandle*, GreenHandle))                                                          \
    X(cuGreenCtxStreamCreate, , (StreamHandle*, GreenHandle, unsigned, int))                                       \
    X(cuStreamGetGreenCtx, , (StreamHandle, GreenHandle*))

// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
#define HEDDLE_DECLARE(name, vendor_name, value) inline constexpr int name = value;
HEDDLE_DRIVER_CONSTANTS(HEDDLE_DECLARE)
#undef HEDDLE_DECLARE

struct Api {
#define HEDDLE_DECLARE(name, suffix, parameters) Result(*name) parameters = nullptr;
    HEDDLE_DRIVER_FUNCTIONS(HEDDLE_DECLARE)
    HEDDLE_GREEN_FUNCTIONS(HEDDLE_DECLARE)
#undef HEDDLE_DECLARE
};
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)

}  // namespace heddle::cuda
