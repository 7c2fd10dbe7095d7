// The first kernel is given x, y, z and N.
__global__ void multiply(const float* x, const float* y, float* z, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) {
        z[i] = x[i] * y[i];
    }
}
