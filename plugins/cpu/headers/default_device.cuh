// For the flag -default-device: kernels may call a function that is not marked __device__.
#pragma clang force_cuda_host_device begin
