// Stands for mapping, logging or any other job with no deadline. Its grid is many waves long.
__global__ void churn(float* results, int rounds) {
    float value = threadIdx.x;
    for (int round = 0; round < rounds; ++round) {
        value = value * 0.5f + 1;
    }
    results[blockIdx.x * blockDim.x + threadIdx.x] = value;
}
