#include <stdint.h>

__global__ void multiply_by_index(uint32_t factor, uint32_t* products, uint32_t count) {
    const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
    if (index < count) {
        products[index] = factor * index;
    }
}
