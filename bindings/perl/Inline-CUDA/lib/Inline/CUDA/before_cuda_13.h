// Gives back what CUDA 13 dropped and scripts still use. nvcc has included the runtime's header already.
#if CUDART_VERSION >= 13000

struct InlineCudaDeviceProp : cudaDeviceProp {
    int clockRate, memoryClockRate, deviceOverlap, kernelExecTimeoutEnabled, computeMode, cooperativeMultiDeviceLaunch;
};

inline cudaError_t cudaGetDeviceProperties(InlineCudaDeviceProp* properties, int device) {
    cudaError_t error = cudaGetDeviceProperties(static_cast<cudaDeviceProp*>(properties), device);
    const auto ask = [&](int InlineCudaDeviceProp::* member, cudaDeviceAttr attribute) {
        error = error != cudaSuccess ? error : cudaDeviceGetAttribute(&(properties->*member), attribute, device);
    };
    ask(&InlineCudaDeviceProp::clockRate, cudaDevAttrClockRate);
    ask(&InlineCudaDeviceProp::memoryClockRate, cudaDevAttrMemoryClockRate);
    ask(&InlineCudaDeviceProp::deviceOverlap, cudaDevAttrGpuOverlap);
    ask(&InlineCudaDeviceProp::kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout);
    ask(&InlineCudaDeviceProp::computeMode, cudaDevAttrComputeMode);
    if (error == cudaSuccess) {
        properties->cooperativeMultiDeviceLaunch = 0;
    }
    return error;
}

#define cudaDeviceProp InlineCudaDeviceProp
#define cudaThreadSynchronize cudaDeviceSynchronize

#endif
