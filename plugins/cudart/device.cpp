// The one device, which is the CPU.
#include <algorithm>
#include <climits>
#include <cstdio>

#include "runtime.hpp"

namespace heddle::cudart {
namespace {

/// The prelude's CUDART_VERSION.
constexpr int cuda_version = 13000;

struct Cpu {
    heddle_device* device = nullptr;
    heddle_queue* queue = nullptr;
    heddle_device_info info{.size = sizeof info};

    Cpu() {
        require_loudly(heddle_device_open("cpu", &device), cudaErrorInitializationError);
        require_loudly(heddle_device_get_queue(device, &queue), cudaErrorInitializationError);
        require_loudly(heddle_device_get_info(device, &info), cudaErrorInitializationError);
    }
};

void check_device(int device) {
    require(device == 0, cudaErrorInvalidDevice);
}

int clamped(std::uint64_t number) {
    return static_cast<int>(std::min<std::uint64_t>(number, INT_MAX));
}

cudaDeviceProp properties_of(int device) {
    check_device(device);
    const heddle_device_info& info = immortal<Cpu>().info;
    cudaDeviceProp properties{};
    std::snprintf(properties.name, sizeof properties.name, "%s", info.name);
    // As __CUDA_ARCH__ says.
    properties.major = 7;
    properties.minor = 5;
    properties.warpSize = 32;
    properties.totalGlobalMem = properties.memPitch = info.memory_bytes;
    properties.sharedMemPerBlock = properties.sharedMemPerBlockOptin = properties.sharedMemPerMultiprocessor =
        info.max_shared_bytes;
    properties.multiProcessorCount = clamped(info.units);
    properties.maxThreadsPerBlock = properties.maxThreadsPerMultiProcessor = clamped(info.max_block_threads);
    properties.maxBlocksPerMultiProcessor = 1;
    std::ranges::transform(info.max_block, properties.maxThreadsDim, clamped);
    std::ranges::transform(info.max_grid, properties.maxGridSize, clamped);
    // A CPU has neither limit, but programs size their work by them.
    properties.totalConstMem = 65536;
    properties.regsPerBlock = properties.regsPerMultiprocessor = 65536;
    properties.integrated = properties.canMapHostMemory = properties.unifiedAddressing = 1;
    properties.managedMemory = properties.concurrentManagedAccess = 1;
    return properties;
}

int attribute_of(const cudaDeviceProp& properties, cudaDeviceAttr attribute) {
    switch (attribute) {
#define HEDDLE_CASE(name, number, member) \
    case cudaDevAttr##name: return clamped(properties.member);
        __HEDDLE_CUDA_ATTRIBUTES(HEDDLE_CASE)
    }
    throw Failure{cudaErrorInvalidValue};
}

}  // namespace

heddle_queue* queue() {
    return immortal<Cpu>().queue;
}

}  // namespace heddle::cudart

using namespace heddle::cudart;

cudaError_t cudaGetDeviceCount(int* count) {
    return guarded([&] { required(count) = 1; });
}

cudaError_t cudaGetDevice(int* device) {
    return guarded([&] { required(device) = 0; });
}

cudaError_t cudaSetDevice(int device) {
    return guarded([&] { check_device(device); });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
    return guarded([&] { required(properties) = properties_of(device); });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
    return guarded([&] { required(value) = attribute_of(properties_of(device), attribute); });
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
    return guarded([&] {
        check_device(device);
        check_device(peer);
        required(can_access) = 0;
    });
}

cudaError_t cudaDriverGetVersion(int* version) {
    return cudaRuntimeGetVersion(version);
}

cudaError_t cudaRuntimeGetVersion(int* version) {
    return guarded([&] { required(version) = cuda_version; });
}
