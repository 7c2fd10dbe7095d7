#include "step.cuh"

__global__ void add(float* cells, int count) {
    const int first = (blockIdx.x * blockDim.x + threadIdx.x) * ITEMS;
    for (int index = first; index < first + ITEMS && index < count; ++index) {
        cells[index] += step;
    }
}
