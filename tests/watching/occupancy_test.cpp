// The occupancy that `heddle trace` works out, against NVIDIA's calculator.
#if __has_include(<cuda_occupancy.h>)
#include "tracing/occupancy.hpp"

#include <cuda_occupancy.h>
#include <gtest/gtest.h>

namespace heddle::cli {
namespace {

double nvidias_occupancy(const spool::Gpu& gpu, const spool::Work& launch) {
    cudaOccDeviceProp device;
    device.computeMajor = static_cast<int>(gpu.major);
    device.computeMinor = static_cast<int>(gpu.minor);
    device.maxThreadsPerBlock = 1024;
    device.maxThreadsPerMultiprocessor = static_cast<int>(gpu.unit_threads);
    device.regsPerBlock = device.regsPerMultiprocessor = static_cast<int>(gpu.unit_registers);
    device.warpSize = 32;
    device.numSms = static_cast<int>(gpu.units);
    device.sharedMemPerBlock = 48 << 10;
    device.sharedMemPerMultiprocessor = gpu.unit_shared_bytes;
    device.sharedMemPerBlockOptin = gpu.unit_shared_bytes - gpu.reserved_shared_bytes;
    device.reservedSharedMemPerBlock = gpu.reserved_shared_bytes;
    cudaOccFuncAttributes kernel;
    kernel.maxThreadsPerBlock = 1024;
    kernel.numRegs = static_cast<int>(launch.registers);
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = device.sharedMemPerBlockOptin;
    const cudaOccDeviceState state;
    cudaOccResult result{};
    const auto threads = static_cast<int>(launch.block[0]);
    EXPECT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&result, &device, &kernel, &state, threads, launch.bytes),
              CUDA_OCC_SUCCESS);
    const int warps = result.activeBlocksPerMultiprocessor * ((threads + 31) / 32);
    return warps * 32.0 / gpu.unit_threads;
}

TEST(TracedOccupancy, IsThatOfNvidiasCalculator) {
    const spool::Gpu t4{0, 7, 5, 40, 1024, 16, 65536, 65536, 0};
    const spool::Gpu orin{0, 8, 7, 8, 1536, 16, 65536, 167936, 1024};
    const spool::Gpu h200{0, 9, 0, 132, 2048, 32, 65536, 233472, 1024};
    for (const spool::Gpu& gpu : {t4, orin, h200}) {
        for (const std::uint32_t threads : {1, 32, 33, 96, 160, 256, 384, 1000, 1024}) {
            for (std::uint32_t registers = 1; registers < 256; registers += 3) {
                for (const std::uint64_t shared : {0, 1, 6273, 20000, 49152, 65000}) {
                    const spool::Work launch{.bytes = shared, .block = {threads, 1, 1}, .registers = registers};
                    ASSERT_DOUBLE_EQ(theoretical_occupancy(gpu, launch), nvidias_occupancy(gpu, launch))
                        << gpu.major << ": " << threads << " threads, " << registers << " registers, " << shared;
                }
            }
        }
    }
}

}  // namespace
}  // namespace heddle::cli
#endif
